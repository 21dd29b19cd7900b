! rill_sum against the C call on the same values. The forms take turns, and each row has the medians of its rounds.
program sums
  use, intrinsic :: iso_c_binding, only: c_double, c_size_t
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use rill
  implicit none
  integer, parameter :: rounds = 31, halo = 2

  interface
    real(c_double) function sum_in_c(x, n) bind(c)
      import
      real(c_double), intent(in) :: x(*)
      integer(c_size_t), value :: n
    end function
  end interface

  print '(a)', '| Cells | C | Contiguous | Without a halo of 2 | The same, masked |', '|---|---|---|---|---|'
  call compare(16, 16, 16)
  call compare(40, 40, 40)
  call compare(100, 100, 60)
  call compare(360, 40, 8)
  call compare(128, 128, 1024)
  call compare(720, 360, 64)

contains

  subroutine compare(nx, ny, nz)
    integer, intent(in) :: nx, ny, nz
    real(real64), allocatable :: a(:, :, :), padded(:, :, :)
    logical, allocatable :: wet(:, :, :)
    real(real64) :: seconds(rounds, 0:3), got(0:3)
    integer(int64) :: start, now, rate
    integer :: round, turn, form, calls, i
    allocate (a(nx, ny, nz), padded(1 - halo:nx + halo, 1 - halo:ny + halo, nz), source=1e30_real64)
    call random_number(a)
    wet = a < 0.7
    call random_number(a)
    padded(1:nx, 1:ny, :) = a
    calls = max(2, 2**24 / size(a))
    do round = 1, rounds
      do turn = 0, 3
        form = mod(round + turn, 4)
        ! The first call only warms the cache.
        do i = 0, calls
          if (i == 1) call system_clock(start)
          select case (form)
          case (0); got(form) = sum_in_c(a, size(a, kind=c_size_t))
          case (1); got(form) = rill_sum(a)
          case (2); got(form) = rill_sum(padded(1:nx, 1:ny, :))
          case (3); got(form) = rill_sum(padded(1:nx, 1:ny, :), wet)
          end select
        end do
        call system_clock(now, rate)
        seconds(round, form) = real(now - start, real64) / real(rate, real64) / calls
      end do
    end do
    a = merge(a, 0.0_real64, wet)
    if (any(got(1:2) /= got(0)) .or. got(3) /= sum_in_c(a, size(a, kind=c_size_t))) error stop 'the sums differ'
    print '("| ", i0, " x ", i0, " x ", i0, " | ", f0.1, " us", 3(" | ", f4.2), " |")', nx, ny, nz, &
      1e6 * median(seconds(:, 0)), (median(seconds(:, form) / seconds(:, 0)), form = 1, 3)
  end subroutine

  real(real64) function median(x)
    real(real64), intent(in) :: x(:)
    integer :: i
    median = minval(x, [(2 * count(x <= x(i)) > size(x), i = 1, size(x))])
  end function

end program sums
