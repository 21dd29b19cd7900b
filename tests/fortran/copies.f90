! C must be given the caller's own elements. The linker puts `spy` in the library's place.
module spying
  use, intrinsic :: iso_c_binding
  use rill_sections, only: section
  implicit none
  type(section) :: seen(3)

contains

  integer(c_int) function spy(op, x, y, mask, dim, out, n) bind(c, name='__wrap_rill_fortran_reduce')
    integer(c_int), value :: op
    type(section), intent(in) :: x
    type(section), intent(in), optional :: y, mask
    type(c_ptr), value :: dim, out
    integer(c_size_t), value :: n
    seen(1) = x
    if (present(y)) seen(2) = y
    if (present(mask)) seen(3) = mask
    spy = 0
  end function

end module spying

program copies
  use checks
  use rill
  use spying
  implicit none
  real(real64), target :: a(0:9, -1:8, 5)
  real(real64) :: total, profile(8, 5)
  real(real32), target :: b(10, 10)
  logical, target :: wet(10, 10, 5)
  integer, parameter :: flag = storage_size(wet) / 8

  total = rill_sum(a(1:8, 0:7, :), mask=wet(2:9, 2:9, :))
  call saw(1, a(1, 0, 1), 800, 8)
  call saw(3, wet(2, 2, 1), 100 * flag, flag)
  profile = rill_mean(a(8:1:-1, ::3, 5:1:-1), 2, wet(:8, :4, :))
  call saw(1, a(8, -1, 5), -800, -8)
  call saw(3, wet(1, 1, 1), 100 * flag, flag)
  total = rill_dot_product(b(3, :), b(10:1:-1, 2), wet(4, :, 2))
  call saw(1, b(3, 1), 40, 40)
  call saw(2, b(10, 2), -4, -4)
  call saw(3, wet(4, 1, 2), 10 * flag, 10 * flag)
  call finish()

contains

  subroutine saw(k, first, slowest, fastest)
    integer, intent(in) :: k, slowest, fastest
    type(*), intent(in), target :: first
    call check(c_associated(seen(k)%data, c_loc(first)), 'an address')
    call check(seen(k)%strides(1) == slowest .and. seen(k)%strides(seen(k)%rank) == fastest, 'strides')
  end subroutine

end program copies
