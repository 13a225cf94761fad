# The C types of search.py.

cimport cython

cdef int TAIL, HEAD, OBSERVED, OPEN, WALL, FROM_X, FROM_Y, LISTED
cdef int EXPOSURE, CAUSAL, ABOVE, ABOVE_GIVEN, CANDIDATE, DOWN, UP, ANTERIOR
cdef object ZERO

cdef bint passes(int flags, int arrival, int departure) noexcept
cdef object zeros(Py_ssize_t size)
cpdef bint is_one(nodes, known) except -1


@cython.final
cdef class Wiring:
    cdef readonly tuple names
    cdef readonly dict number
    cdef readonly int size, edge_count
    cdef readonly bint directed, undirected
    cdef list idle
    cdef tuple skipped
    cdef int[::1] first, far

    @cython.locals(first="int[::1]", unsorted="int[::1]", stop="int[::1]")
    @cython.locals(port=int, other=int, slot=int, k=Py_ssize_t)
    cdef _connect(self, list ends)
    @cython.locals(view=Wiring)
    cpdef Wiring without(self, tails, heads)
    cpdef list numbers(self, nodes)
    cdef list _if_any(self, nodes)
    cdef _number(self, node)
    @cython.locals(k=int, slot=int)
    cpdef list linked(self, int node, int here, int there)
    @cython.locals(waiting="int[::1]", node=int, child=int, order=list)
    cpdef list topological(self)
    @cython.locals(search=Search)
    cdef Search _borrow(self)
    cdef _release(self, Search search)
    @cython.locals(node=int)
    cdef Search _ask(self, list x, list y, list given)
    @cython.locals(node=int)
    cdef inline int _enter(self, Search search, nodes, int role) except -1
    cdef list _named(self, list nodes)
    cpdef bint separated(self, x, y, given) except -1
    cpdef frozenset reachable(self, x, given)
    @cython.locals(k=int)
    cpdef list moves(self, x, given)
    @cython.locals(k=int, is_given=bint)
    cpdef tuple requisite(self, x, given)
    @cython.locals(k=int)
    cpdef dict lineage(self, nodes, int mark)
    @cython.locals(k=int)
    cpdef list anterior(self, nodes)
    cdef int _upward(self) noexcept
    cpdef Routes routes(self, x, y, given, closed=*)
    @cython.locals(k=int)
    cpdef frozenset blanket(self, x, hidden)
    @cython.locals(node=int, k=int, ends=list, tails=list)
    cpdef Wiring moral(self, Py_ssize_t most)
    cpdef list separator(self, x, y, required, barred)
    @cython.locals(k=int, needed=list)
    cdef list _nearest(self, Search search, list x, list y, list kept, list barred, bint adjusting)
    cdef Search _effect(self, list x, list y, list given, latent, bint direct)
    cdef _refuse(self, list nodes, latent, str use)
    cpdef list causal(self, x, y, given, latent, bint direct)
    @cython.locals(k=int, valid=bint)
    cpdef bint adjusts(self, x, y, given, latent, bint direct) except -1
    cpdef list adjustment_set(self, x, y, latent)
    cpdef frozenset causal_parents(self, x, y)
    @cython.locals(k=int, node=int, seen=int)
    cpdef frozenset front_door(self, x, y, latent)
    @cython.locals(k=int, node=int)
    cdef _front_door_candidates(self, Search search, list x, list y, list barred)


@cython.final
cdef class Ball:
    cdef int bit, count, done
    cdef int[::1] queue, origin

    cdef Ball lay_out(self, int bit, int[::1] space)
    cdef int departure(self, int place) noexcept
    @cython.locals(place=int)
    cdef list way_back(self, int port)


@cython.final
cdef class Search:
    cdef tuple names
    cdef frozenset everyone
    cdef set gathered
    cdef int[::1] first, far, flags, listed, swept, toward
    cdef int flipped, listed_count, swept_count, meeting, work
    cdef bint cut
    cdef Ball x, y

    @cython.locals(space="int[::1]")
    cdef Search lay_out(self, Wiring wiring)
    cdef inline void flag(self, int node, int flags) noexcept
    @cython.locals(node=int)
    cdef flag_all(self, list nodes, int flags)
    @cython.locals(node=int)
    cdef unflag_all(self, list nodes, int flags)
    @cython.locals(node=int, found=int)
    cdef bint any_has(self, list nodes, int flag) except -1
    @cython.locals(k=int)
    cdef list having(self, int flag)
    @cython.locals(k=int)
    cdef list swept_with(self, int flag)
    @cython.locals(tail=int, head=int)
    cdef inline bint skips(self, int port, int other) noexcept
    @cython.locals(node=int, done=int, count=int, slot=int, k=int, mark=int, careful=int, there=int)
    cdef spread(self, list nodes, int way, int flags, int avoid=*, int stop=*)
    cdef rewind(self)
    @cython.locals(k=int)
    cdef inline void _lift(self, Ball ball) noexcept
    @cython.locals(k=int)
    cdef clear(self)
    @cython.locals(node=int)
    cdef start(self, Ball ball, list nodes)
    cdef inline void _start_at(self, Ball ball, int node) noexcept
    cdef inline int enter(self, int node, int role) except -1
    cdef inline void put(self, Ball ball, int port) noexcept
    @cython.locals(k=int, flags=int, other=int, arrived=int, new=int, count=int, careful=int)
    cdef inline bint _step(self, Ball ball) noexcept
    @cython.locals(marks=int, flags=int)
    cdef int _joint(self) noexcept
    cdef bint roll(self, Ball ball) noexcept
    @cython.locals(_=int)
    cdef bint meet(self, int longest) noexcept
    @cython.locals(found="int[::1]", level=int, port=int, _=int, flags=int)
    cdef int[::1] distances(self)
    cdef inline bint stands_for_node(self, Ball ball, int port) noexcept
    @cython.locals(k=int, node=int)
    cdef frozenset found_by(self, Ball ball, int observed)
    @cython.locals(k=int, flags=int)
    cdef list stopped_at(self, Ball ball)
    @cython.locals(size=int, inside=int, outside=int, node=int, hit=int, k=int)
    cdef frozenset reached(self)
    cdef list route(self)


@cython.final
cdef class Routes:
    cdef Wiring wiring
    cdef Search search
    cdef list sources, targets, route, taken, cursor
    cdef set is_target
    cdef public int longest
    cdef readonly bint cut
    cdef int patience
    cdef bint measured
    cdef int[::1] distance

    @cython.locals(node=int)
    cpdef list shortest(self)
    @cython.locals(source=int)
    cpdef tuple next(self)
    cdef _close(self, Search search)
    @cython.locals(node=int, inner=list)
    cdef _measure(self, Search search)
    cdef bint _too_far(self, Search search, int port, int length) noexcept
    cdef list _finish(self, Search search, int length)
    @cython.locals(k=Py_ssize_t, port=int)
    cdef _extend(self, Search search, list rest)
    @cython.locals(node=int, arrival=int, taken_out=int, taken_in=int, start=int, k=int, out=int)
    cdef bint _branch(self, Search search) except -1
