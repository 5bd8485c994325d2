package dev.lockstep.targets.cpu;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Tells HotSpot's first compiler not to inline into generated stages. It otherwise runs out of
 * registers on a long one, which then never reaches the second compiler, the one that makes vector
 * instructions.
 */
final class JitDirective {
  /** Shorter methods are safe, and are spared the tenth of a second that asking takes. */
  static final int NEEDED_FROM_BYTES = 2000;

  private static boolean given;

  private JitDirective() {}

  static synchronized void give() {
    if (given) {
      return;
    }
    given = true;
    try {
      Path file = Files.createTempFile("lockstep", ".json");
      try {
        Files.writeString(
            file,
            "[{match: \""
                + StageClass.NAME.packageName().replace('.', '/')
                + "/"
                + StageClass.NAME.displayName()
                + "*.run\", c1: {inline: \"-*.*\"}}]");
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "compilerDirectivesAdd",
                new Object[] {new String[] {'"' + file.toString() + '"'}},
                new String[] {String[].class.getName()});
      } finally {
        Files.delete(file);
      }
    } catch (IOException | JMException e) {
      // Long stages may stay slow then, and Pace keeps to scalar code.
      System.getLogger(JitDirective.class.getName())
          .log(System.Logger.Level.DEBUG, "the JVM takes no directive", e);
    }
  }
}
