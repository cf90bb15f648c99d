"""What every other part shares: observations, traces, the contracts and the kernel decorator."""
