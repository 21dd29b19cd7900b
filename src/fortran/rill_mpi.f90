! The functions of the module rill over all ranks of a communicator. See docs/fortran.md.
! Compile this file after rill.f90, and link with `pkg-config --libs rill-mpi`. It needs no module of MPI's.
module rill_mpi
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use rill_sections
  use rill, only: rill_total
  implicit none
  private
  public :: rill_sum, rill_mean, rill_dot_product, rill_deposit, rill_total_allreduce

  ! These extend the generics of rill, which can tell `comm` from `dim` because it comes last.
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

  interface rill_total_allreduce
    module procedure allreduce_0, allreduce_1
  end interface

  interface
    integer(c_int) function rill_mpi_fortran_reduce(op, x, y, mask, dim, out, n, comm) bind(c)
      import
      integer(c_int), value :: op
      type(section), intent(in) :: x
      type(section), intent(in), optional :: y
      type(c_ptr), value :: mask, dim, out
      integer(c_size_t), value :: n
      integer(c_int64_t), value :: comm
    end function
    integer(c_int) function rill_mpi_fortran_deposit(x, cell, mask, out, n, comm) bind(c)
      import
      type(section), intent(in) :: x, cell
      type(c_ptr), value :: mask, out
      integer(c_int64_t), value :: n, comm
    end function
    integer(c_int) function rill_mpi_fortran_allreduce(totals, n, comm) bind(c)
      import
      type(rill_total), intent(inout) :: totals(*)
      integer(c_size_t), value :: n
      integer(c_int64_t), value :: comm
    end function
  end interface

contains

  subroutine reduce(op, r, x, mask, stat, errmsg, comm, dim, y)
    integer(c_int), intent(in) :: op
    real(real64), intent(out), contiguous, target :: r(..)
    type(section), intent(in) :: x
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: dim
    type(section), intent(in), optional :: y
    type(section), target :: m
    integer(c_int64_t), target :: d
    call settle(rill_mpi_fortran_reduce(op, x, y, address_of_mask(mask, m), address_of_dim(dim, d), &
                                        address_of_results(r), size(r, kind=c_size_t), int(comm, c_int64_t)), &
                stat, errmsg)
  end subroutine

  subroutine deposit(r, x, cell, n, mask, stat, errmsg, comm)
    real(real64), intent(out), contiguous, target :: r(:)
    type(section), intent(in) :: x, cell
    integer, intent(in) :: n, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    type(section), target :: m
    call settle(rill_mpi_fortran_deposit(x, cell, address_of_mask(mask, m), address_of_results(r), &
                                         int(n, c_int64_t), int(comm, c_int64_t)), stat, errmsg)
  end subroutine

  subroutine allreduce_0(total, comm, stat, errmsg)
    type(rill_total), intent(inout) :: total; integer, intent(in) :: comm
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    type(rill_total) :: one(1)
    one(1) = total
    call allreduce_1(one, comm, stat, errmsg)
    total = one(1)
  end subroutine

  subroutine allreduce_1(total, comm, stat, errmsg)
    type(rill_total), intent(inout), contiguous :: total(:); integer, intent(in) :: comm
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call settle(rill_mpi_fortran_allreduce(total, size(total, kind=c_size_t), int(comm, c_int64_t)), stat, errmsg)
  end subroutine

  ! rill_sum

  real(real64) function sum_32_1(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_32_2(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_32_3(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_32_4(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_32_5(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_32_6(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_32_7(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_64_1(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_64_2(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_64_3(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_64_4(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_64_5(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_64_6(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function sum_64_7(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm)
  end function

  ! rill_sum along dim

  real(real64) function sum_dim_32_1(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_32_2(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_32_3(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_32_4(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_32_5(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_32_6(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_32_7(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  real(real64) function sum_dim_64_1(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_64_2(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_64_3(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_64_4(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_64_5(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_64_6(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function sum_dim_64_7(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(sum_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function

  ! rill_mean

  real(real64) function mean_32_1(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_32_2(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_32_3(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_32_4(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_32_5(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_32_6(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_32_7(array, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_64_1(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_64_2(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_64_3(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_64_4(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_64_5(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_64_6(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function
  real(real64) function mean_64_7(array, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm)
  end function

  ! rill_mean along dim

  real(real64) function mean_dim_32_1(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_32_2(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_32_3(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_32_4(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_32_5(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_32_6(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_32_7(array, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  real(real64) function mean_dim_64_1(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_64_2(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_64_3(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_64_4(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_64_5(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), kept(array, dim, 4))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_64_6(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function
  function mean_dim_64_7(array, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(array, dim, 1), kept(array, dim, 2), kept(array, dim, 3), &
                      kept(array, dim, 4), kept(array, dim, 5), kept(array, dim, 6))
    call reduce(mean_op, r, describe(array), mask, stat, errmsg, comm, dim)
  end function

  ! rill_dot_product

  real(real64) function dot_32_1(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_32_2(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_32_3(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_32_4(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_32_5(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_32_6(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_32_7(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_64_1(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_64_2(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_64_3(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_64_4(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_64_5(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_64_6(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function
  real(real64) function dot_64_7(vector_a, vector_b, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(in) :: comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, y=describe(vector_b))
  end function

  ! rill_dot_product along dim

  real(real64) function dot_dim_32_1(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_32_2(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_32_3(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_32_4(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_32_5(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), kept(vector_a, dim, 4))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_32_6(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_32_7(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5), kept(vector_a, dim, 6))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  real(real64) function dot_dim_64_1(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:), vector_b(:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_64_2(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:), vector_b(:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_64_3(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:), vector_b(:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_64_4(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:), vector_b(:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_64_5(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:), vector_b(:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), kept(vector_a, dim, 4))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_64_6(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:), vector_b(:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function
  function dot_dim_64_7(vector_a, vector_b, dim, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: vector_a(:,:,:,:,:,:,:), vector_b(:,:,:,:,:,:,:)
    integer, intent(in) :: dim, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(kept(vector_a, dim, 1), kept(vector_a, dim, 2), kept(vector_a, dim, 3), &
                      kept(vector_a, dim, 4), kept(vector_a, dim, 5), kept(vector_a, dim, 6))
    call reduce(dot_op, r, describe(vector_a), mask, stat, errmsg, comm, dim, y=describe(vector_b))
  end function

  ! rill_deposit

  function deposit_32_1(array, cell, n, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:); integer, intent(in), target :: cell(:)
    integer, intent(in) :: n, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg, comm)
  end function
  function deposit_32_2(array, cell, n, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:); integer, intent(in), target :: cell(:,:)
    integer, intent(in) :: n, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg, comm)
  end function
  function deposit_32_3(array, cell, n, mask, errmsg, stat, comm) result(r)
    real(real32), intent(in), target :: array(:,:,:); integer, intent(in), target :: cell(:,:,:)
    integer, intent(in) :: n, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg, comm)
  end function
  function deposit_64_1(array, cell, n, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:); integer, intent(in), target :: cell(:)
    integer, intent(in) :: n, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg, comm)
  end function
  function deposit_64_2(array, cell, n, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:); integer, intent(in), target :: cell(:,:)
    integer, intent(in) :: n, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg, comm)
  end function
  function deposit_64_3(array, cell, n, mask, errmsg, stat, comm) result(r)
    real(real64), intent(in), target :: array(:,:,:); integer, intent(in), target :: cell(:,:,:)
    integer, intent(in) :: n, comm; logical, intent(in), optional, target :: mask(..)
    integer, intent(out), optional :: stat; character(*), intent(inout), optional :: errmsg
    real(real64) :: r(n)
    call deposit(r, describe(array), describe(cell), n, mask, stat, errmsg, comm)
  end function

end module rill_mpi
