! Results that are known exactly, and failures. Under gfortran, invalid arithmetic traps here.
program cases
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding, only: c_int32_t
  use checks
  use rill
  implicit none
  real(real64), parameter :: big = 1e300_real64
  real(real64) :: a(0:3, 0:3), x(4) = [1, 2, 3, 4], nan
  logical :: odd(4) = [.true., .false., .true., .false.]
  character(90) :: errmsg
  integer :: i, stat

  a = reshape([(i, i = 1, 16)], shape(a))
  nan = transfer(-1_int64, nan)
  if (command_argument_count() > 0) x = rill_sum(a, 3, errmsg=errmsg)
  call sections()
  call empties()
  call masks()
  call exactness()
  call totals()
  call subnormals()
  call threads()
  call failures()
  call finish()

contains

  subroutine are(got, want, what)
    real(real64), intent(in) :: got(:)
    integer, intent(in) :: want(:)
    character(*), intent(in) :: what
    call same(got, real(want, real64), what)
  end subroutine

  subroutine sections()
    type particle
      integer :: id
      real(real64) :: mass
    end type
    type(particle), target :: p(3) = [particle(1, 2), particle(2, 30), particle(3, 400)]
    real(real64), pointer :: masses(:)
    real(real64), allocatable :: far(:, :)
    real(real64) :: b(4, 4)
    call are([rill_sum(a(1:2, 1:2)), rill_sum(a(1, :)), rill_sum(a(1:0, :))], [34, 32, 0], 'sections')
    call are(rill_sum(a(3:0:-2, ::-1), dim=2), [0, 0], 'an empty step')
    call are(rill_sum(a(3:0:-2, 3:0:-1), dim=1), [30, 22, 14, 6], 'negative strides')
    call are(rill_sum(transpose(a), 1), [28, 32, 36, 40], 'a transpose')
    call are([rill_sum(2 * x), rill_sum(x([4, 4, 1])), rill_dot_product(x, x(4:1:-1))], [20, 9, 20], 'expressions')
    allocate (far(-9:-6, huge(0) - 4:huge(0) - 1), source=a)
    call are([rill_sum(far), rill_sum(far(-8, :))], [136, 32], 'other bounds')
    masses => p%mass
    call are([rill_sum(p%mass), rill_sum(masses(3:1:-2)), rill_sum(p%mass, p%id > 1)], [432, 402, 430], 'components')
    call are(rill_deposit(p%mass, p%id, 3), [2, 30, 400], 'components as cells')
    b = a
    b(4:1:-1, 1) = rill_sum(b, dim=2)
    call are(b(:, 1), [40, 36, 32, 28], 'a result in its own array')
  end subroutine

  ! With bounds that are found at run time, gfortran gives these the extents 0, -1 and -2.
  subroutine empties()
    integer, volatile :: last
    do i = 0, 2
      last = i
      call are([rill_sum(x(3:last)), rill_sum(a(:, 3:last)), rill_sum(a(3:last, 3:last))], [0, 0, 0], 'empty sums')
      call are([rill_dot_product(x(3:last), x(1:0), odd(3:last))], [0], 'an empty dot')
      call are([rill_sum(a(:, 3:last), 2), rill_sum(a(:, 3:last), 1)], [0, 0, 0, 0], 'empty along')
      call same([rill_mean(x(3:last)), rill_mean(a(:1, 3:last), 2)], [nan, nan, nan], 'empty means')
      call are([rill_deposit(x(3:last), [integer ::], 2), rill_deposit(x(3:last), [integer ::], 0)], [0, 0], 'no deposits')
    end do
  end subroutine

  subroutine masks(absent)
    logical, intent(in), optional :: absent(:)
    logical, allocatable :: low(:)
    real(real64) :: holes(400)
    real(real32) :: short(400)
    allocate (low(-7:-4), source=odd)
    call are([rill_sum(x, odd), rill_sum(x, mask=low), rill_sum(x, .not. odd), rill_sum(x, x > 3)], [4, 4, 6, 4], 'masks')
    call are([rill_sum(x, .true.), rill_sum(a, .false.), rill_sum(x, mask=absent)], [10, 0, 10], 'whole masks')
    call are([rill_sum(a, a > 14), rill_sum(a, 1, a > 11), rill_sum(a, 2, .true.)], [31, 0, 0, 12, 58, 28, 32, 36, 40], &
             'masks of rank 2')
    call same([rill_mean(x, .false.), rill_mean(a(:, 1:2), 1, a(:, 1:2) > 10)], [nan, nan, 11.5_real64], 'means of none')
    holes = ieee_value(1.0_real64, ieee_signaling_nan)
    short = ieee_value(1.0_real32, ieee_signaling_nan)
    holes(::2) = 3
    short(::2) = 3
    associate (m => [(odd, i = 1, 100)])
      call are([rill_sum(holes, m), rill_mean(short, m), rill_dot_product(short, short, m), &
                rill_dot_product(holes, holes, m)], [600, 3, 1800, 1800], 'masked NaNs')
    end associate
  end subroutine

  subroutine exactness()
    real(real64), parameter :: e = 2.0_real64**(-30)
    real(real32), parameter :: f = 2.0_real32**(-20)
    call are([rill_sum([big, 3.0_real64, -big]), rill_mean([big, 3.0_real64, -big])], [3, 1], 'cancellation')
    call are([rill_sum([2.0_real32**24, 1.0_real32])], [2**24 + 1], 'a result wider than real32')
    call same([rill_dot_product([1 + e, 1.0_real64], [1 - e, -1.0_real64])], [-e * e], 'unrounded products')
    call same([rill_dot_product([1 + f, 1.0_real32], [1 - f, -1.0_real32])], [-real(f, real64)**2], 'those of real32')
    call same([rill_sum([2.0_real64, nan, 5.0_real64])], [nan], 'a NaN')
    call are(rill_deposit([big, x(3), x(4), -big], [3, 3, 1, 3], 4), [4, 0, 3, 0], 'deposits')
    call are(rill_deposit(x, [1, -5, 1, 99], 1, odd), [4], 'bad cells under a mask')
  end subroutine

  subroutine totals()
    type(rill_total) :: one, each(4)
    call rill_total_add(one, big)
    call rill_total_add(one, 0.5_real32)
    call rill_total_add_products(one, big, big)
    call rill_total_add(each, x)
    call rill_total_add(each, -big)
    call rill_total_add_products(each, -big, big)
    call rill_total_add_products(each, 0.5_real32, 3.0_real32)
    call rill_total_merge(each, one)
    call are(rill_total_round(each), [3, 4, 5, 6], 'totals')
  end subroutine

  subroutine subnormals()
    real(real64), parameter :: least = 2.0_real64**(-149)
    real(real32) :: small(2)
    type(rill_total) :: terms(2), products(2)
    small = transfer([3_c_int32_t, ibset(8388607_c_int32_t, 31)], small)
    call rill_total_add(terms, small)
    call rill_total_add_products(products, small, small(1))
    call same([rill_total_round(terms), rill_sum(small)], [3, -8388607, -8388604] * least, 'subnormal terms')
    call same(rill_total_round(products), [9, -25165821] * least**2, 'subnormal factors')
  end subroutine

  ! Long rows, which are lent, from the main thread and from inside a region.
  subroutine threads()
    integer, parameter :: n = 700
    real(real64), allocatable :: grid(:, :)
    real(real64) :: columns(n), single
    integer :: j
    allocate (grid(0:n + 1, 0:n + 1), source=big)
    do j = 1, n
      grid(1:n, j) = j
    end do
    associate (inner => grid(1:n, 1:n), whole => n * (n * (n + 1) / 2))
      call are([rill_sum(inner), rill_sum(grid, grid < big), rill_dot_product(inner, inner(:, n:1:-1)) / n], &
               [whole, whole, n * (n + 1) * (n + 2) / 6], 'a grid')
      call are([rill_sum(inner, 1), rill_sum(inner, 2)], [(n * j, j = 1, n), (whole / n, j = 1, n)], 'its lines')
    end associate
    !$omp parallel
    !$omp do
    do j = 1, n
      columns(j) = rill_sum(grid(1:n, j))
    end do
    !$omp single
    single = rill_sum(grid(1:n, 1:n))
    !$omp end single
    !$omp end parallel
    call are([columns, single], [(n * j, j = 1, n), n * (n * (n + 1) / 2)], 'in a region')
  end subroutine

  subroutine failures()
    type(rill_total) :: total
    logical :: deep(1, 1, 1, 1, 1, 1, 1, 1, 1) = .true.
    real(real64) :: r(4)
    character(8) :: short
    r = rill_sum(a, 0, stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 1, 'rill_sum: dim is 0, not from 1 to 2')
    r = rill_mean(x, 2, stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 1, 'rill_mean: dim is 2, not from 1 to 1')
    r = rill_sum(a(:2, :), a(:, :2) > 0, stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 1, 'rill_sum: the mask has the shape (4, 3), but the array has (3, 4)')
    r = rill_sum(a, 1, odd, stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 1, 'rill_sum: the mask has the shape (4), but the array has (4, 4)')
    r = rill_sum(x, deep, stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 10, 'rill_sum: the mask has rank 9, past the limit of 7')
    r = rill_dot_product(x, x(2:), stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 1, 'rill_dot_product: the second array has the shape (3), but the array has (4)')
    r = rill_deposit(x, [1, 0, 2, 3], 4, stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 1, 'rill_deposit: cells (stage 1): the cell 0 is not from 1 to 4')
    r = rill_deposit(x, [1, 5, 2, 3], 4, stat=stat, errmsg=errmsg)
    call refused(r, stat, errmsg, 1, 'rill_deposit: cells (stage 1): the cell 5 is not from 1 to 4')
    call rill_total_add(total, x)
    call rill_total_add(total, x, odd(2:), stat=stat, errmsg=short)
    call check(stat == 1 .and. short == 'rill_tot', 'a short errmsg')
    r = rill_sum(x, stat=stat, errmsg=short)
    call check(stat == 0 .and. short == 'rill_tot', 'errmsg after a success')
    call are([rill_total_round(total)], [10], 'a total after a failure')
  end subroutine

end program cases
