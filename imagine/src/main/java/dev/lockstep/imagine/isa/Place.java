package dev.lockstep.imagine.isa;

/** The end of a transfer that is not the bus. */
public sealed interface Place {
  /** A register, in every cluster. */
  record Register(RegisterFile file, int index) implements Place {
    @Override
    public String toString() {
      return "register " + index + " of " + file;
    }
  }

  /** The input of a unit that a file belongs to. */
  record Input(Unit unit, RegisterFile file) implements Place {
    @Override
    public String toString() {
      return "input " + file.port() + " of " + unit;
    }
  }

  /** A result of a unit. */
  record Output(Unit unit, int port) implements Place {
    @Override
    public String toString() {
      return "output " + port + " of " + unit;
    }
  }
}
