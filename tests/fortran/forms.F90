! Each specific procedure against the intrinsics. Under MPI, rank r holds r + 1 times the same values.
#ifdef USE_MPI
#define COMM , comm=MPI_COMM_WORLD%MPI_VAL
#else
#define COMM
#endif
program forms
  use checks
  use rill
#ifdef USE_MPI
  use mpi_f08
  use rill_mpi
#endif
  implicit none
  real(real64), dimension(9, 5, 5, 3, 5, 3, 3) :: x64, y64
  real(real32), dimension(9, 5, 5, 3, 5, 3, 3) :: x32, y32
  logical :: keep(9, 5, 5, 3, 5, 3, 3)
  type(rill_total) :: totals(2)
  integer :: d, me = 0, ranks = 1

#ifdef USE_MPI
  call MPI_Init_thread(MPI_THREAD_FUNNELED, d)
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
#endif
  call random_init(repeatable=.true., image_distinct=.false.)
  call random_number(x64)
  keep = x64 < 0.7
  call random_number(x64)
  call random_number(y64)
  x64 = (me + 1) * (1 + aint(999 * x64))
  y64 = 1 + aint(8 * y64)
  x32 = real(x64, real32)
  y32 = real(y64, real32)

#define DEPOSIT
  associate (a => x32(9:1:-2,2,2,2,2,2,2), b => y32(2:6,2,2,2,2,2,2), m => keep(1:9:2,2,2,2,2,2,2))
#include "form.inc"
  associate (a => x64(9:1:-2,2,2,2,2,2,2), b => y64(2:6,2,2,2,2,2,2), m => keep(1:9:2,2,2,2,2,2,2))
#include "form.inc"
  associate (a => x32(2:8,3:1:-1,2,2,2,2,2), b => y32(1:7,1:5:2,2,2,2,2,2), m => keep(7:1:-1,2:4,2,2,2,2,2))
#include "form.inc"
  associate (a => x64(2:8,3:1:-1,2,2,2,2,2), b => y64(1:7,1:5:2,2,2,2,2,2), m => keep(7:1:-1,2:4,2,2,2,2,2))
#include "form.inc"
  associate (a => x32(1:3,1:4,5:1:-4,2,2,2,2), b => y32(1:9:4,2:5,1:2,2,2,2,2), m => keep(1:3,4:1:-1,2:3,2,2,2,2))
#include "form.inc"
  associate (a => x64(1:3,1:4,5:1:-4,2,2,2,2), b => y64(1:9:4,2:5,1:2,2,2,2,2), m => keep(1:3,4:1:-1,2:3,2,2,2,2))
#include "form.inc"
#undef DEPOSIT
  associate (a => x32(:,1:2,2:5,3:1:-2,2,2,2), b => y32(:,2:3,1:4,1:2,2,2,2), m => keep(:,3:2:-1,1:4,2:3,2,2,2))
#include "form.inc"
  associate (a => x64(:,1:2,2:5,3:1:-2,2,2,2), b => y64(:,2:3,1:4,1:2,2,2,2), m => keep(:,3:2:-1,1:4,2:3,2,2,2))
#include "form.inc"
  associate (a => x32(:,1:2,2:5,3:3,:,2,2), b => y32(:,2:3,1:4,1:1,:,2,2), m => keep(:,3:2:-1,1:4,2:2,:,2,2))
#include "form.inc"
  associate (a => x64(:,1:2,2:5,3:3,:,2,2), b => y64(:,2:3,1:4,1:1,:,2,2), m => keep(:,3:2:-1,1:4,2:2,:,2,2))
#include "form.inc"
  associate (a => x32(:,1:2,2:5,3:3,:,2:3,2), b => y32(:,2:3,1:4,1:1,:,1:2,2), m => keep(:,3:2:-1,1:4,2:2,:,1:2,2))
#include "form.inc"
  associate (a => x64(:,1:2,2:5,3:3,:,2:3,2), b => y64(:,2:3,1:4,1:1,:,1:2,2), m => keep(:,3:2:-1,1:4,2:2,:,1:2,2))
#include "form.inc"
  associate (a => x32(:,1:2,2:5,3:3,:,2:3,:), b => y32(:,2:3,1:4,1:1,:,1:2,:), m => keep(:,3:2:-1,1:4,2:2,:,1:2,:))
#include "form.inc"
  associate (a => x64(:,1:2,2:5,3:3,:,2:3,:), b => y64(:,2:3,1:4,1:1,:,1:2,:), m => keep(:,3:2:-1,1:4,2:2,:,1:2,:))
#include "form.inc"

#ifdef USE_MPI
  call MPI_Finalize()
#endif
  call finish()

contains

  ! The sum over all ranks, from this rank's own.
  elemental real(real64) function whole(own)
    real(real64), intent(in) :: own
    whole = own / (me + 1) * (ranks * (ranks + 1) / 2)
  end function

end program forms
