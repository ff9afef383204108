"""This is a package so that its tests share a browser, which closes when they are done."""
