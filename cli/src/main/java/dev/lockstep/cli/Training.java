package dev.lockstep.cli;

/** Uses each command once, so that the launcher can record which classes to load ahead of time. */
public final class Training {
  private Training() {}

  /** Takes a testcase, its solution, and programs to assemble and run. */
  public static void main(String[] args) {
    Terminal terminal = Main.standardTerminal();
    Main.run(new String[] {"judge", args[0], args[1]}, terminal);
    Main.run(new String[] {"judge", "-v", args[0], args[args.length - 1]}, terminal);
    Main.run(new String[] {"judge", args[1], args[0]}, terminal);
    for (int i = 2; i < args.length; i++) {
      Main.run(new String[] {"asm", args[i]}, terminal);
      Main.run(new String[] {"run", args[i]}, terminal);
    }
  }
}
