program ranks
  use mpi
  use rill
  use rill_mpi
  implicit none
  integer :: n, error
  call MPI_Init(error)
  call MPI_Comm_size(MPI_COMM_WORLD, n, error)
  if (nint(rill_sum([1d300, 3d0, -1d300], comm=MPI_COMM_WORLD)) /= 3 * n) error stop 'a wrong sum'
  call MPI_Finalize(error)
end program ranks
