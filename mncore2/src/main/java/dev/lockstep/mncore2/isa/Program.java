package dev.lockstep.mncore2.isa;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.io.IOException;
import java.util.List;

/** Assembled statements in the order that they run, each with the line that it came from. */
public record Program(List<Entry> entries) {
  /** A statement and its origin. */
  public record Entry(Statement statement, Source source, int line) {
    public Span span() {
      return source.at(line);
    }
  }

  /** Counts the {@code j} words. */
  public int peWords() {
    return count(PeWord.class);
  }

  /** Counts the {@code m} words. */
  public int mvWords() {
    return count(MvWord.class);
  }

  private int count(Class<? extends Statement> kind) {
    int count = 0;
    for (Entry entry : entries) {
      count += kind.isInstance(entry.statement()) ? 1 : 0;
    }
    return count;
  }

  /**
   * Writes the {@code .asm} file.
   *
   * @throws InputException before writing, if the mode cannot hold a word
   */
  public void writeAsm(InstructionMode mode, Appendable out) throws IOException {
    mode.check(this);
    for (Entry entry : entries) {
      out.append(mode.asmLine(entry.statement())).append('\n');
    }
  }
}
