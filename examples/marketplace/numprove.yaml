# This folder is a project of its own.
