! cg SIDE ITERATIONS: conjugate gradients on Poisson's equation in a cube of SIDE^3 points, of which
! each rank has some planes. Each iteration swaps a plane with both neighbours and takes two global
! sums. Once the equation is solved, the solver starts again.
program cg
  use mpi
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer :: rank, ranks, side, iterations_left, first, planes, ierror
  real(dp) :: start_s
  logical :: is_right
  ! These two have a layer all around: the walls, and the neighbours' planes.
  real(dp), allocatable, dimension(:, :, :) :: truth, direction
  real(dp), allocatable, dimension(:, :, :) :: right_side, solution, residual, image

  call MPI_Init(ierror)
  start_s = MPI_Wtime()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  side = whole_number(1)
  iterations_left = merge(whole_number(2), 0, command_argument_count() == 2)
  if (side < ranks .or. side > 10000 .or. iterations_left < 1) then
    if (rank == 0) write (0, '(a)') 'Usage: cg SIDE ITERATIONS (SIDE from the ranks to 10000)'
    flush (0)
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call MPI_Finalize(ierror)
    stop 2
  end if

  call pose_problem()
  do while (iterations_left > 0)
    call solve()
  end do
  is_right = is_consistent()
  if (rank == 0) then
    print '(2a)', 'Result: ', merge('right', 'WRONG', is_right)
    print '(3a)', 'Elapsed: ', trim(decimal(MPI_Wtime() - start_s)), ' s'
    flush (6)
  end if
  call MPI_Finalize(ierror)
  if (rank == 0 .and. .not. is_right) stop 1

contains

  ! The right side is made from a known solution, without any message.
  subroutine pose_problem()
    integer :: x, y, z
    first = side * rank / ranks
    planes = side * (rank + 1) / ranks - first
    allocate (truth(0:side + 1, 0:side + 1, 0:planes + 1), source=0d0)
    allocate (direction(0:side + 1, 0:side + 1, 0:planes + 1), source=0d0)
    allocate (right_side(side, side, planes), solution(side, side, planes))
    allocate (residual(side, side, planes), image(side, side, planes))
    do z = max(0, 1 - first), min(planes + 1, side - first)
      do y = 1, side
        do x = 1, side
          truth(x, y, z) = 1 + mod(x * y + 3 * (first + z), 7)
        end do
      end do
    end do
    call apply_laplacian(truth, right_side)
  end subroutine

  subroutine solve()
    real(dp) :: norm, old_norm, goal, step
    solution = 0
    residual = right_side
    direction(1:side, 1:side, 1:planes) = residual
    norm = dot(residual, residual)
    goal = 1d-20 * norm
    do while (iterations_left > 0 .and. norm > goal)
      iterations_left = iterations_left - 1
      call swap_planes()
      call apply_laplacian(direction, image)
      step = norm / global_sum(sum(direction(1:side, 1:side, 1:planes) * image))
      solution = solution + step * direction(1:side, 1:side, 1:planes)
      residual = residual - step * image
      old_norm = norm
      norm = dot(residual, residual)
      direction(1:side, 1:side, 1:planes) = &
        residual + norm / old_norm * direction(1:side, 1:side, 1:planes)
    end do
  end subroutine

  ! At any iteration, the energy of the error can be had from the residual or from the solution.
  ! The two agree only if every plane arrived, and the energy must have fallen.
  logical function is_consistent()
    real(dp) :: at_start, by_residual, by_solution
    at_start = dot(truth(1:side, 1:side, 1:planes), right_side)
    by_residual = dot(truth(1:side, 1:side, 1:planes) - solution, residual)
    by_solution = at_start - dot(solution, right_side)
    is_consistent = abs(by_residual - by_solution) < 1d-8 * at_start .and. by_solution < at_start
  end function

  subroutine apply_laplacian(field, applied)
    real(dp), intent(in) :: field(0:side + 1, 0:side + 1, 0:planes + 1)
    real(dp), intent(out) :: applied(side, side, planes)
    applied = 6 * field(1:side, 1:side, 1:planes) &
              - field(0:side - 1, 1:side, 1:planes) - field(2:side + 1, 1:side, 1:planes) &
              - field(1:side, 0:side - 1, 1:planes) - field(1:side, 2:side + 1, 1:planes) &
              - field(1:side, 1:side, 0:planes - 1) - field(1:side, 1:side, 2:planes + 1)
  end subroutine

  subroutine swap_planes()
    integer :: below, above, points, status(MPI_STATUS_SIZE)
    below = merge(rank - 1, MPI_PROC_NULL, rank > 0)
    above = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
    points = (side + 2)**2
    call MPI_Sendrecv(direction(0, 0, planes), points, MPI_DOUBLE_PRECISION, above, 0, &
                      direction(0, 0, 0), points, MPI_DOUBLE_PRECISION, below, 0, &
                      MPI_COMM_WORLD, status, ierror)
    call MPI_Sendrecv(direction(0, 0, 1), points, MPI_DOUBLE_PRECISION, below, 1, &
                      direction(0, 0, planes + 1), points, MPI_DOUBLE_PRECISION, above, 1, &
                      MPI_COMM_WORLD, status, ierror)
  end subroutine

  real(dp) function dot(one, other)
    real(dp), intent(in) :: one(:, :, :), other(:, :, :)
    dot = global_sum(sum(one * other))
  end function

  real(dp) function global_sum(mine)
    real(dp), intent(in) :: mine
    call MPI_Allreduce(mine, global_sum, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
  end function

  ! 0 if the argument is missing or no number.
  integer function whole_number(position)
    integer, intent(in) :: position
    character(32) :: text
    integer :: failure
    call get_command_argument(position, text)
    read (text, '(i32)', iostat=failure) whole_number
    if (failure /= 0) whole_number = 0
  end function

  character(32) function decimal(value)
    real(dp), intent(in) :: value
    write (decimal, '(f32.6)') value
    decimal = adjustl(decimal)
  end function

end program
