! Exact results and failures across any number of ranks, of which some hold nothing.
program ranks
  use checks
  use mpi_f08
  use rill
  use rill_mpi
  implicit none
  real(real64), parameter :: terms(3) = [1e300_real64, 3.0_real64, -1e300_real64]
  real(real64), allocatable :: own(:), rows(:, :)
  real(real64) :: r(2), nan
  type(rill_total) :: one, several(3)
  type(MPI_Comm) :: half
  character(120) :: errmsg
  integer :: me, n, world, stat, i

  nan = transfer(-1_int64, nan)
  r = rill_sum(terms, stat=stat, errmsg=errmsg, comm=0)
  call refused(r, stat, errmsg, 1, 'rill_sum: MPI is not running')
  call MPI_Init_thread(MPI_THREAD_FUNNELED, i)
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call MPI_Comm_size(MPI_COMM_WORLD, n)
  call MPI_Comm_split(MPI_COMM_WORLD, mod(me, 2), me, half)
  world = MPI_COMM_WORLD%MPI_VAL
  own = terms(me + 1::n)
  rows = spread(own, 1, 2)
  if (command_argument_count() > 0) r = rill_sum(own, me + 1, comm=world)

  call same([rill_sum(own, comm=world), rill_mean(own, comm=world)], [3.0_real64, 1.0_real64], 'one term a rank')
  call same([rill_sum(rows, 2, comm=world), rill_mean(rows, dim=2, comm=world)], real([3, 3, 1, 1], real64), 'along')
  call same([rill_dot_product(own, abs(own), comm=world)], [9.0_real64], 'products that would overflow')
  call same(rill_deposit(own, [(2, i = 1, size(own))], 2, comm=world), [0.0_real64, 3.0_real64], 'deposits')
  call same([rill_sum(own, .false., comm=world), rill_mean(own, .false., comm=world)], [0.0_real64, nan], 'nothing')
  call same([rill_sum(rows(1:0, :), 2, comm=world), rill_deposit(own(1:0), [integer ::], 0, comm=world)], own(1:0), 'no cells')
  call same([rill_sum([merge(nan, terms(2), me == n - 1)], comm=world)], [nan], 'a NaN on one rank')
  call same([rill_sum(terms), rill_sum(spread(terms, 2, 2), dim=1), rill_dot_product(terms, abs(terms))], &
            real([3, 3, 3, 9], real64), 'no communicator')
  do i = 1, 100
    r = [rill_sum(terms, comm=half%MPI_VAL), rill_sum(terms, comm=world)]
    call same(r, real(3 * [(n + 1 - mod(me, 2)) / 2, n], real64), 'two communicators in turn')
  end do

  call rill_total_add(one, own)
  call rill_total_add(several, terms)
  call rill_total_merge(several(2), one)
  call rill_total_allreduce(one, world)
  call rill_total_allreduce(several(2:3), comm=world)
  call same(rill_total_round([one, several]), [3.0_real64, terms(1), 3.0_real64 * (n + 1), n * terms(3)], 'totals')

  r = rill_sum(terms, merge(5, 1, me == n - 1), stat=stat, errmsg=errmsg, comm=world)
  call refused(r, stat, errmsg, 1, 'rill_sum: rank ' // achar(47 + n) // ': dim is 5, not from 1 to 1')
  r = rill_deposit(terms, [1, 2, merge(3, 1, me == 0)], 2, stat=stat, errmsg=errmsg, comm=world)
  call refused(r, stat, errmsg, 1, 'rill_deposit: rank 0: cells (stage 1): the cell 3 is not from 1 to 2')
  own = rill_sum(spread(terms, 1, me + 1), 2, stat=stat, comm=world)
  call check(n == 1 .or. (stat /= 0 .and. all(is_nan(own))), 'results of different shapes')
  call rill_total_allreduce(one, MPI_COMM_NULL%MPI_VAL, stat=stat, errmsg=errmsg)
  call refused(r, stat, errmsg, 1, 'rill_total_allreduce: the communicator is null')

  call MPI_Comm_free(half)
  call MPI_Finalize()
  call finish()
end program ranks
