package dev.lockstep.cli;

import dev.lockstep.mncore2.emu.Emulator;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** Makes options, and holds those that several commands share. */
final class Flags {
  static final Option HELP = flag("h", "help", "show this help");
  static final Option THREADS = valued(null, "threads", "N", "use at most N cores");
  static final Option DIRTY =
      flag(null, "dirty", "start on-chip memory as seeded random bits, not zeros");

  private Flags() {}

  static Option flag(@Nullable String letter, String name, String help) {
    return new Option(letter, name, false, help);
  }

  static Option valued(@Nullable String letter, String name, String value, String help) {
    Option option = new Option(letter, name, true, help);
    option.setArgName(value);
    return option;
  }

  static Emulator.Options emulatorOptions(CommandLine line) {
    int threads = Emulator.Options.defaults().threads();
    String given = line.getOptionValue(THREADS);
    if (given != null) {
      if (!given.matches("[1-9][0-9]{0,8}")) {
        throw new UsageException("--threads takes a whole number from 1, not `" + given + "`");
      }
      threads = Math.min(threads, Integer.parseInt(given));
    }
    return new Emulator.Options(threads, true, line.hasOption(DIRTY));
  }
}
