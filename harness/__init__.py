"""Throwaway servers, databases and network faults, shared by the tests and the benchmarks."""
