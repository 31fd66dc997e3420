@rem Scripts in package.json start with "exec", without which the shell on Debian passes no signal on.
@rem Windows has no such command, and finds this file instead.
@%*
