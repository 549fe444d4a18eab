"""PX4 SITL in the loop. It needs pymavlink."""
