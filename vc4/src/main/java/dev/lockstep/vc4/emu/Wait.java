package dev.lockstep.vc4.emu;

/** What must hold before an instruction can issue. Until it does, the QPU stalls. */
sealed interface Wait {
  boolean isOver(Qpu qpu);

  /** Continues a sentence that begins with the QPU's name and "waits". */
  String describe(Qpu qpu);

  /** A semaphore neither falls below 0 nor rises above 15. */
  record Semaphore(int number, boolean acquires) implements Wait {
    private static final int FULL = 15;

    @Override
    public boolean isOver(Qpu qpu) {
      return qpu.shared.semaphores[number] != (acquires ? 0 : FULL);
    }

    @Override
    public String describe(Qpu qpu) {
      return (acquires ? "to acquire" : "to release")
          + (" semaphore " + number + ", which is " + qpu.shared.semaphores[number]);
    }
  }

  /** The mutex is not re-entrant, and a QPU that ends keeps it. */
  record Mutex() implements Wait {
    @Override
    public boolean isOver(Qpu qpu) {
      return qpu.shared.mutexHolder == null;
    }

    @Override
    public String describe(Qpu qpu) {
      Qpu holder = qpu.shared.mutexHolder;
      if (holder == null || holder == qpu) {
        return "for the mutex, which it holds itself";
      }
      return "for the mutex, which " + holder + (holder.isRunning() ? " holds" : " ended with");
    }
  }

  /** A VPM read needs a setup that still has vectors to give. */
  record VpmData() implements Wait {
    @Override
    public boolean isOver(Qpu qpu) {
      return qpu.vpm.canRead();
    }

    @Override
    public String describe(Qpu qpu) {
      return "to read the VPM, but " + qpu.vpm.whyEmpty();
    }
  }

  /** Loading from a TMU needs a request, and a request needs room. */
  record TmuQueue(int unit, boolean loads) implements Wait {
    @Override
    public boolean isOver(Qpu qpu) {
      return qpu.tmus[unit].outstanding() != (loads ? 0 : Tmu.DEPTH);
    }

    @Override
    public String describe(Qpu qpu) {
      return loads
          ? "for a result of TMU" + unit + ", but has requested none"
          : "for room in TMU"
              + unit
              + ", which has "
              + Tmu.DEPTH
              + " results that it has not loaded";
    }
  }
}
