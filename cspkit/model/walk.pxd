# Nothing here has a C type, but compiled it walks in half the time.
