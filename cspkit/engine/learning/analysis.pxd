cimport cython

from cspkit.engine.explanation cimport Explanation
from cspkit.engine.learning.activity cimport Activity
from cspkit.engine.learning.minimising cimport Minimiser
from cspkit.engine.learning.nogood cimport Nogood
from cspkit.engine.machine cimport *
from cspkit.engine.network cimport Network
from cspkit.engine.store cimport *


@cython.final
cdef class Analysis:
    cdef Network network
    cdef Explanation why
    cdef Log log
    cdef Nogood nogood
    cdef Minimiser minimiser
    cdef Activity activity

    cdef int first_uip(self) except -1
    cdef list decisions_behind(self, int variable, int relation, integer value)
    cdef int _resolve(self, int entry) except -1
    cdef int _take_facts(self) except -1
