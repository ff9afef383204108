# Nothing here has a C type, but compiled it adds less to the smallest problems.
