module checks
  use, intrinsic :: iso_fortran_env, only: real32, real64, int64
  implicit none
  integer, private :: failures = 0

contains

  subroutine check(ok, what)
    logical, intent(in) :: ok
    character(*), intent(in) :: what
    if (ok) return
    failures = failures + 1
    print *, 'FAIL: ', what
  end subroutine

  ! These two look at bits, and so cannot trap.
  elemental logical function is_nan(x)
    real(real64), intent(in) :: x
    is_nan = ibclr(transfer(x, 0_int64), 63) > shiftl(2047_int64, 52)
  end function

  subroutine same(got, want, what)
    real(real64), intent(in) :: got(:), want(:)
    character(*), intent(in) :: what
    call check(size(got) == size(want), what)
    if (size(got) /= size(want)) return
    call check(all(transfer(got, [0_int64]) == transfer(want, [0_int64]) .or. (is_nan(got) .and. is_nan(want))), what)
  end subroutine

  ! The results are NaN, and the status and the message are these.
  subroutine refused(got, stat, errmsg, status, message)
    real(real64), intent(in) :: got(:)
    integer, intent(in) :: stat, status
    character(*), intent(in) :: errmsg, message
    call check(all(is_nan(got)) .and. stat == status .and. errmsg == message, message // ', not ' // trim(errmsg))
  end subroutine

  subroutine finish()
    if (failures > 0) error stop
    print *, 'passed'
  end subroutine

end module checks
