program core
  use rill
  implicit none
  if (nint(rill_sum([1d300, 3d0, -1d300])) /= 3) error stop 'a wrong sum'
end program core
