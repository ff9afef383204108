# No C types: compiling it as it is reads a large file a fifth sooner.
