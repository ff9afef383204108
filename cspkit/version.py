"""The release, which holds in a checkout that is not installed too."""

VERSION = "0.1.0"
