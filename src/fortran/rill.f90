! Exact sums, means and dot products, with the same bits on any number of threads. See docs/fortran.md.
! Compile this file with your program's compiler and default kinds, and link with `pkg-config --libs rill`.

! What the modules rill and rill_mpi share. Programs have no use for it.
module rill_sections
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: real32, real64
  implicit none
  private
  public :: section, describe, address_of_mask, address_of_dim, address_of_results, kept, settle

  ! From rill_op and rill_kind.
  integer(c_int), parameter, public :: sum_op = 0, mean_op = 1, dot_op = 8
  integer(c_int), parameter :: i8 = 1, f32 = 9, f64 = 10

  ! A rill_section, whose axes are an array's last first. Its mask goes to C as a section of its own.
  type, bind(c) :: section
    integer(c_size_t) :: struct_size
    type(c_ptr) :: data
    integer(c_int) :: kind
    integer(c_int32_t) :: align
    integer(c_size_t) :: size, rank, shape(8)
    integer(c_ptrdiff_t) :: strides(8)
    type(c_ptr) :: mask
    integer(c_size_t) :: mask_size
    integer(c_ptrdiff_t) :: mask_strides(8)
  end type

  ! The strides are the distances from the first element, corner 0, to corner k, its neighbour in dimension k.
  interface describe
    module procedure describe_real32, describe_real64, describe_integer, describe_logical
  end interface

  interface
    subroutine rill_fortran_message(text, size) bind(c)
      import
      character(kind=c_char), intent(out) :: text(*)
      integer(c_size_t), value :: size
    end subroutine
  end interface

contains

  ! gfortran gives some empty dimensions a negative size.
  pure integer(c_size_t) function extent(a, k)
    type(*), intent(in) :: a(..)
    integer, intent(in) :: k
    extent = max(size(a, k, c_size_t), 0_c_size_t)
  end function

  ! The extent of dimension k of what is left without `dim`. It is one of the array's, whatever `dim` is.
  pure integer(c_size_t) function kept(a, dim, k)
    type(*), intent(in) :: a(..)
    integer, intent(in) :: dim, k
    kept = extent(a, merge(k, k + 1, k < dim))
  end function

  subroutine measure(s, a, kind, bits)
    type(section), intent(out) :: s
    type(*), intent(in) :: a(..)
    integer(c_int), intent(in) :: kind
    integer, intent(in) :: bits
    integer :: k
    s = section(c_sizeof(s), c_null_ptr, kind, int(bits / 8, c_int32_t), bits / 8, rank(a), 0, 0, c_null_ptr, 0, 0)
    do k = 1, min(rank(a), size(s%shape))
      s%shape(k) = extent(a, rank(a) + 1 - k)
    end do
  end subroutine

  ! The signed integer as wide as that.
  pure integer(c_int) function integer_kind(bits)
    integer, intent(in) :: bits
    integer_kind = i8 + int(trailz(bits / 8), c_int)
  end function

  ! An empty array has no corners, and C refuses a rank above 7.
  pure integer(c_ptrdiff_t) function last_corner(s)
    type(section), intent(in) :: s
    last_corner = -1
    if (s%rank > 7) return
    if (all(s%shape(:s%rank) > 0)) last_corner = s%rank
  end function

  pure subroutine corner(s, k, subscripts)
    type(section), intent(in) :: s
    integer(c_ptrdiff_t), intent(in) :: k
    integer(c_ptrdiff_t), intent(out) :: subscripts(7)
    subscripts = 1
    if (k > 0) subscripts(k) = min(s%shape(s%rank + 1 - k), 2_c_size_t)
  end subroutine

  subroutine place(s, k, element)
    type(section), intent(inout) :: s
    integer(c_ptrdiff_t), intent(in) :: k
    type(*), intent(in), target :: element
    if (k == 0) s%data = c_loc(element)
    if (k > 0) s%strides(s%rank + 1 - k) = transfer(c_loc(element), 0_c_intptr_t) - transfer(s%data, 0_c_intptr_t)
  end subroutine

  type(section) function describe_real32(a) result(s)
    real(real32), intent(in), target :: a(..)
    integer(c_ptrdiff_t) :: i(7), k
    call measure(s, a, f32, storage_size(a))
    do k = 0, last_corner(s)
      call corner(s, k, i)
      select rank (a)
      rank (1); call place(s, k, a(i(1)))
      rank (2); call place(s, k, a(i(1), i(2)))
      rank (3); call place(s, k, a(i(1), i(2), i(3)))
      rank (4); call place(s, k, a(i(1), i(2), i(3), i(4)))
      rank (5); call place(s, k, a(i(1), i(2), i(3), i(4), i(5)))
      rank (6); call place(s, k, a(i(1), i(2), i(3), i(4), i(5), i(6)))
      rank (7); call place(s, k, a(i(1), i(2), i(3), i(4), i(5), i(6), i(7)))
      end select
    end do
  end function

  type(section) function describe_real64(a) result(s)
    real(real64), intent(in), target :: a(..)
    integer(c_ptrdiff_t) :: i(7), k
    call measure(s, a, f64, storage_size(a))
    do k = 0, last_corner(s)
      call corner(s, k, i)
      select rank (a)
      rank (1); call place(s, k, a(i(1)))
      rank (2); call place(s, k, a(i(1), i(2)))
      rank (3); call place(s, k, a(i(1), i(2), i(3)))
      rank (4); call place(s, k, a(i(1), i(2), i(3), i(4)))
      rank (5); call place(s, k, a(i(1), i(2), i(3), i(4), i(5)))
      rank (6); call place(s, k, a(i(1), i(2), i(3), i(4), i(5), i(6)))
      rank (7); call place(s, k, a(i(1), i(2), i(3), i(4), i(5), i(6), i(7)))
      end select
    end do
  end function

  type(section) function describe_integer(a) result(s)
    integer, intent(in), target :: a(..)
    integer(c_ptrdiff_t) :: i(7), k
    call measure(s, a, integer_kind(storage_size(a)), storage_size(a))
    do k = 0, last_corner(s)
      call corner(s, k, i)
      select rank (a)
      rank (1); call place(s, k, a(i(1)))
      rank (2); call place(s, k, a(i(1), i(2)))
      rank (3); call place(s, k, a(i(1), i(2), i(3)))
      end select
    end do
  end function

  type(section) function describe_logical(a) result(s)
    logical, intent(in), target :: a(..)
    integer(c_ptrdiff_t) :: i(7), k
    call measure(s, a, integer_kind(storage_size(a)), storage_size(a))
    do k = 0, last_corner(s)
      call corner(s, k, i)
      ! gfortran may start an expression's bounds at 0 here.
      select rank (a)
      rank (0); call place(s, k, a)
      rank (1); i(:1) = i(:1) - 1 + lbound(a, kind=kind(i)); call place(s, k, a(i(1)))
      rank (2); i(:2) = i(:2) - 1 + lbound(a, kind=kind(i)); call place(s, k, a(i(1), i(2)))
      rank (3); i(:3) = i(:3) - 1 + lbound(a, kind=kind(i)); call place(s, k, a(i(1), i(2), i(3)))
      rank (4); i(:4) = i(:4) - 1 + lbound(a, kind=kind(i)); call place(s, k, a(i(1), i(2), i(3), i(4)))
      rank (5); i(:5) = i(:5) - 1 + lbound(a, kind=kind(i)); call place(s, k, a(i(1), i(2), i(3), i(4), i(5)))
      rank (6); i(:6) = i(:6) - 1 + lbound(a, kind=kind(i)); call place(s, k, a(i(1), i(2), i(3), i(4), i(5), i(6)))
      rank (7); i(:7) = i(:7) - 1 + lbound(a, kind=kind(i))
        call place(s, k, a(i(1), i(2), i(3), i(4), i(5), i(6), i(7)))
      end select
    end do
  end function

  ! These three give C a null pointer for what is absent or empty.
  type(c_ptr) function address_of_mask(mask, room) result(address)
    logical, intent(in), optional, target :: mask(..)
    type(section), intent(out), target :: room
    address = c_null_ptr
    if (.not. present(mask)) return
    room = describe(mask)
    address = c_loc(room)
  end function

  type(c_ptr) function address_of_dim(dim, room) result(address)
    integer, intent(in), optional :: dim
    integer(c_int64_t), intent(out), target :: room
    address = c_null_ptr
    if (.not. present(dim)) return
    room = dim
    address = c_loc(room)
  end function

  type(c_ptr) function address_of_results(r) result(address)
    real(real64), target :: r(..)
    address = c_null_ptr
    if (size(r, kind=c_size_t) > 0) address = c_loc(r)
  end function

  ! Reports a status as Fortran's own statements do.
  subroutine settle(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    character(1024) :: message
    if (present(stat)) stat = status
    if (status == 0) return
    call rill_fortran_message(message, len(message, c_size_t))
    if (.not. present(stat)) error stop trim(message)
    if (present(errmsg)) errmsg = message
  end subroutine

end module rill_sections

module rill
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use rill_sections
  implicit none
  private
  public :: rill_sum, rill_mean, rill_dot_product, rill_deposit
  public :: rill_total, rill_total_add, rill_total_add_products, rill_total_merge, rill_total_round

  ! A sum that is not yet rounded. It starts at 0, and rill_total() is that value.
  type, bind(c) :: rill_total
    integer(c_int64_t), private :: words(256) = 0
  end type

  ! Each kind and rank has a procedure, with no logic of its own. One of assumed rank would take an array of assumed
  ! size, and under gfortran could not tell that from an empty section such as a(3:1).
  ! errmsg comes before stat, so that a communicator passed by position cannot be taken for stat.
  interface rill_sum
    module procedure sum_32_1, sum_32_2, sum_32_3, sum_32_4, sum_32_5, sum_32_6, sum_32_7
    module procedure sum_64_1, sum_64_2, sum_64_3, sum_64_4, sum_64_5, sum_64_6, sum_64_7
    module procedure sum_dim_32_1, sum_dim_32_2, sum_dim_32_3, sum_dim_32_4, sum_dim_32_5, sum_dim_32_6, sum_dim_32_7
    module procedure sum_dim_64_1, sum_dim_64_2, sum_dim_64_3, sum_dim_64_4, sum_dim_64_5, sum_dim_64_6, sum_dim_64_7
  end interface

  interface rill_mean
    module procedure mean_32_1, mean_32_2, mean_32_3, mean_32_4, mean_32_5, mean_32_6, mean_32_7
    module procedure mean_64_1, mean_64_2, mean_64_3, mean_64_4, mean_64_5, mean_64_6, mean_64_7
    module procedure mean_dim_32_1, mean_dim_32_2, mean_dim_32_3, mean_dim_32_4
    module procedure mean_dim_32_5, mean_dim_32_6, mean_dim_32_7
    module procedure mean_dim_64_1, mean_dim_64_2, mean_dim_64_3, mean_dim_64_4
    module procedure mean_dim_64_5, mean_dim_64_6, mean_dim_64_7
  end interface

  interface rill_dot_product
    module procedure dot_32_1, dot_32_2, dot_32_3, dot_32_4, dot_32_5, dot_32_6, dot_32_7
    module procedure dot_64_1, dot_64_2, dot_64_3, dot_64_4, dot_64_5, dot_64_6, dot_64_7
    module procedure dot_dim_32_1, dot_dim_32_2, dot_dim_32_3, dot_dim_32_4, dot_dim_32_5, dot_dim_32_6, dot_dim_32_7
    module procedure dot_dim_64_1, dot_dim_64_2, dot_dim_64_3, dot_dim_64_4, dot_dim_64_5, dot_dim_64_6, dot_dim_64_7
  end interface

  interface rill_deposit
    module procedure deposit_32_1, deposit_32_2, deposit_32_3
    module procedure deposit_64_1, deposit_64_2, deposit_64_3
  end interface

  interface rill_total_add
    module procedure add_32_0, add_32_1, add_32_2, add_32_3, add_32_4, add_32_5, add_32_6, add_32_7
    module procedure add_64_0, add_64_1, add_64_2, add_64_3, add_64_4, add_64_5, add_64_6, add_64_7
  end interface

  interface rill_total_add_products
    module procedure add_dot_32_0, add_dot_32_1, add_dot_32_2, add_dot_32_3
    module procedure add_dot_32_4, add_dot_32_5, add_dot_32_6, add_dot_32_7
    module procedure add_dot_64_0, add_dot_64_1, add_dot_64_2, add_dot_64_3
    module procedure add_dot_64_4, add_dot_64_5, add_dot_64_6, add_dot_64_7
  end interface

  interface
    integer(c_int) function rill_fortran_reduce(op, x, y, mask, dim, out, n) bind(c)
      import
      integer(c_int), value :: op
      type(section), intent(in) :: x
      type(section), intent(in), optional :: y
      type(c_ptr), value :: mask, dim, out
      integer(c_size_t), value :: n
    end function
    integer(c_int) function rill_fortran_deposit(x, cell, mask, out, n) bind(c)
      import
      type(section), intent(in) :: x, cell
      type(c_ptr), value :: mask, out
      integer(c_int64_t), value :: n
    end function
    integer(c_int) function rill_fortran_add(total, x, y, mask) bind(c)
      import
      type(rill_total), intent(inout) :: total
      type(section), intent(in) :: x
      type(section), intent(in), optional :: y
      type(c_ptr), value :: mask
    end function
    pure subroutine add_product(total, x, y) bind(c, name='rill_total_add_product')
      import
      type(rill_total), intent(inout) :: total
      real(c_double), value :: x, y
    end subroutine
    pure subroutine merge_totals(total, other) bind(c, name='rill_total_merge')
      import
      type(rill_total), intent(inout) :: total
      type(rill_total), intent(in) :: other
    end subroutine
    pure real(c_double) function round_total(total) bind(c, name='rill_total_round')
      import
      type(rill_total), intent(in) :: total
    end function
  end interface

contains

  subroutine reduce(op, r, x, mask, stat, errmsg, dim, y)
    integer(c_int), intent(in) :: op
    real(real64), intent(out), contiguous, target :: r(..)
    type(section), intent(in) :: x
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: dim
    type(section), intent(in), optional :: y
    type(section), target :: m
    integer(c_int64_t), target :: d
    call settle(rill_fortran_reduce(op, x, y, address_of_mask(mask, m), address_of_dim(dim, d), &
                                    address_of_results(r), size(r, kind=c_size_t)), stat, errmsg)
  end subroutine

  subroutine deposit(r, x, cell, n, mask, stat, errmsg)
    real(real64), intent(out), contiguous, target :: r(:)
    type(section), intent(in) :: x, cell
    integer, intent(in) :: n; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    type(section), target :: m
    call settle(rill_fortran_deposit(x, cell, address_of_mask(mask, m), address_of_results(r), int(n, c_int64_t)), &
                stat, errmsg)
  end subroutine

  subroutine add(total, x, mask, stat, errmsg, y)
    type(rill_total), intent(inout) :: total
    type(section), intent(in) :: x
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    type(section), intent(in), optional :: y
    type(section), target :: m
    call settle(rill_fortran_add(total, x, y, address_of_mask(mask, m)), stat, errmsg)
  end subroutine

  ! In a program linked with -ffast-math, the processor would convert a subnormal to 0.
  pure real(c_double) function widened(x)
    real(real32), intent(in) :: x
    integer(c_int32_t) :: bits, magnitude
    bits = transfer(x, bits)
    magnitude = ibclr(bits, 31)
    if (magnitude > 0 .and. magnitude < 2**23) then
      widened = merge(-magnitude, magnitude, bits < 0) * 2.0_c_double**(-149)
    else
      widened = real(x, c_double)
    end if
  end function

  elemental subroutine rill_total_merge(total, other)
    type(rill_total), intent(inout) :: total
    type(rill_total), intent(in) :: other
    call merge_totals(total, other)
  end subroutine

  elemental real(real64) function rill_total_round(total)
    type(rill_total), intent(in) :: total
    rill_total_round = round_total(total)
  end function

  ! rill_sum

  real(real64) function sum_32_1(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_32_2(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_32_3(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_32_4(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_32_5(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_32_6(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_32_7(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_64_1(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_64_2(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_64_3(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_64_4(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_64_5(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_64_6(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function sum_64_7(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg)
  end function

  ! rill_sum along dim

  real(real64) function sum_dim_32_1(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_32_2(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_32_3(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_32_4(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_32_5(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_32_6(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_32_7(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  real(real64) function sum_dim_64_1(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_64_2(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_64_3(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_64_4(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_64_5(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_64_6(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function sum_dim_64_7(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, dim)
  end function

  ! rill_mean

  real(real64) function mean_32_1(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_32_2(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_32_3(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_32_4(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_32_5(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_32_6(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_32_7(array, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_64_1(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_64_2(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_64_3(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_64_4(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_64_5(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_64_6(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function
  real(real64) function mean_64_7(array, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg)
  end function

  ! rill_mean along dim

  real(real64) function mean_dim_32_1(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_32_2(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_32_3(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_32_4(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_32_5(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_32_6(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_32_7(array, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  real(real64) function mean_dim_64_1(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_64_2(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_64_3(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_64_4(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_64_5(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_64_6(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function
  function mean_dim_64_7(array, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, dim)
  end function

  ! rill_dot_product

  real(real64) function dot_32_1(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:), vector_b(:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_32_2(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:), vector_b(:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_32_3(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_32_4(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_32_5(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_32_6(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_32_7(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_64_1(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:), vector_b(:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_64_2(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:), vector_b(:,:); logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_64_3(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_64_4(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_64_5(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_64_6(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function
  real(real64) function dot_64_7(vector_a, vector_b, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, y=describe(vector_b))
  end function

  ! rill_dot_product along dim

  real(real64) function dot_dim_32_1(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_32_2(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_32_3(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_32_4(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_32_5(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), kept(vector_a, dim, 4))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_32_6(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_32_7(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5), kept(vector_a, dim, 6))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  real(real64) function dot_dim_64_1(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_64_2(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_64_3(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_64_4(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_64_5(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), kept(vector_a, dim, 4))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_64_6(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function
  function dot_dim_64_7(vector_a, vector_b, dim, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(in) :: dim; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5), kept(vector_a, dim, 6))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, dim, y=describe(vector_b))
  end function

  ! rill_deposit

  function deposit_32_1(array, cell, n, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:); integer, intent(in), target :: cell(:)
    integer, intent(in) :: n; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg)
  end function
  function deposit_32_2(array, cell, n, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:); integer, intent(in), target :: cell(:,:)
    integer, intent(in) :: n; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg)
  end function
  function deposit_32_3(array, cell, n, mask, errmsg, stat) result(r)
    real(real32), intent(in), target :: array(:,:,:); integer, intent(in), target :: cell(:,:,:)
    integer, intent(in) :: n; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg)
  end function
  function deposit_64_1(array, cell, n, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:); integer, intent(in), target :: cell(:)
    integer, intent(in) :: n; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg)
  end function
  function deposit_64_2(array, cell, n, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:); integer, intent(in), target :: cell(:,:)
    integer, intent(in) :: n; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg)
  end function
  function deposit_64_3(array, cell, n, mask, errmsg, stat) result(r)
    real(real64), intent(in), target :: array(:,:,:); integer, intent(in), target :: cell(:,:,:)
    integer, intent(in) :: n; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg)
  end function

  ! rill_total_add

  elemental subroutine add_32_0(total, x)
    type(rill_total), intent(inout) :: total; real(real32), intent(in) :: x
    call add_product(total, widened(x), 1.0_c_double)
  end subroutine
  subroutine add_32_1(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: array(:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_32_2(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: array(:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_32_3(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: array(:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_32_4(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: array(:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_32_5(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: array(:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_32_6(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_32_7(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  elemental subroutine add_64_0(total, x)
    type(rill_total), intent(inout) :: total; real(real64), intent(in) :: x
    call add_product(total, real(x, c_double), 1.0_c_double)
  end subroutine
  subroutine add_64_1(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: array(:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_64_2(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: array(:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_64_3(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: array(:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_64_4(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: array(:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_64_5(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: array(:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_64_6(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine
  subroutine add_64_7(total, array, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(array), mask, stat, errmsg)
  end subroutine

  ! rill_total_add_products

  elemental subroutine add_dot_32_0(total, x, y)
    type(rill_total), intent(inout) :: total; real(real32), intent(in) :: x, y
    call add_product(total, widened(x), widened(y))
  end subroutine
  subroutine add_dot_32_1(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_32_2(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_32_3(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_32_4(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_32_5(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_32_6(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_32_7(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  elemental subroutine add_dot_64_0(total, x, y)
    type(rill_total), intent(inout) :: total; real(real64), intent(in) :: x, y
    call add_product(total, real(x, c_double), real(y, c_double))
  end subroutine
  subroutine add_dot_64_1(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_64_2(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_64_3(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_64_4(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_64_5(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_64_6(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine
  subroutine add_dot_64_7(total, vector_a, vector_b, mask, errmsg, stat)
    type(rill_total), intent(inout) :: total; logical, intent(in), optional, target :: mask(..)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call add(total, describe(vector_a), mask, stat, errmsg, describe(vector_b))
  end subroutine

end module rill
