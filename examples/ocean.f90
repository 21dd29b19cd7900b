! The diagnostics of an ocean whose rows are shared among ranks. It prints the same on any number of ranks and threads.
!
!     mpifort -O2 $(pkg-config --variable=fortran_source rill rill-mpi) ocean.f90 $(pkg-config --libs rill-mpi)
!     mpirun -np 3 ./a.out
program ocean
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use rill
  use rill_mpi
  implicit none
  integer, parameter :: nx = 360, rows = 180, nz = 6
  real(real64), allocatable :: rho(:, :, :), t(:, :), r(:)
  logical, allocatable :: wet(:, :, :)
  real(real64) :: mass, profile(nz), rr
  type(rill_total) :: heat(nz)
  integer :: world, me, ranks, first, ny, provided, i, j, k

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  world = MPI_COMM_WORLD%MPI_VAL
  first = rows * me / ranks
  ny = rows * (me + 1) / ranks - first

  ! The halo and the land hold a value that must never be added.
  allocate (rho(0:nx + 1, 0:ny + 1, nz), source=huge(mass))
  allocate (wet(nx, ny, nz), t(nx * ny, nz))
  do concurrent (i = 1:nx, j = 1:ny, k = 1:nz)
    wet(i, j, k) = mod(i * (first + j), 17) > k
    if (wet(i, j, k)) rho(i, j, k) = 1025 + real(k, real64) / (i + first + j)
    t(i + nx * (j - 1), k) = 30.0_real64 / k - real(abs(2 * (first + j) - rows), real64) / 70
  end do

  mass = rill_sum(rho(1:nx, 1:ny, :), mask=wet, comm=world)
  profile = rill_mean(t, dim=1, comm=world)
  r = t(:, 1) - profile(1)
  rr = rill_dot_product(r, r, comm=world)

  ! Totals stay unrounded, so one message serves all the levels.
  do k = 1, nz
    call rill_total_add_products(heat(k), rho(1:nx, 1:ny, k), reshape(t(:, k), [nx, ny]), mask=wet(:, :, k))
  end do
  call rill_total_allreduce(heat, world)

  if (me == 0) then
    print '(a, es24.16)', 'mass:            ', mass
    print '(a, es24.16)', 'surface variance:', rr / (nx * rows)
    print '(a, i2, 2es24.16)', ('level', k, profile(k), rill_total_round(heat(k)), k = 1, nz)
  end if
  call MPI_Finalize()
end program ocean
