package dev.lockstep.mncore2.isa;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an MV instruction pairs the units at its two ends, in the order of the codes. */
public enum MvMode {
  /** One named unit to another. */
  SINGLE("mvp", "", "p@>d@", "d@>p@", "p@>c@", "c@>p@", "d@>c@", "c@>d@", "p@>p@"),
  /** The same in all four groups. */
  PARALLEL("mvp", "", "p>c", "c>p", "d>c", "c>d"),
  /** Both L2Bs of a group share the data. */
  PAIR("mvb2", "mvr2", "d>c", "c>d", "c@>p@"),
  /** The four L2Bs of the same number share it. */
  QUAD("mvb4", "mvr4", "d>c", "c>d"),
  /** All eight share it. */
  ALL("mvb", "mvr", "p@>c", "c>p@", "d>c", "c>d"),
  /** One PDM is dealt out to all L2Bs or all DRAMs. */
  DISTRIBUTE("mvd", "", "p@>c", "c>p@", "p@>d", "d>p@");

  private final String copyMnemonic;
  private final String reduceMnemonic;

  private final String forms;

  MvMode(String copyMnemonic, String reduceMnemonic, String... forms) {
    this.forms = String.join(" ", forms);
    this.copyMnemonic = copyMnemonic;
    this.reduceMnemonic = reduceMnemonic;
  }

  /**
   * Returns the forms that exist, as {@code source>destination}. A letter is the memory, and
   * {@code @} marks an end that names its group.
   */
  public List<String> forms() {
    return List.of(forms.split(" "));
  }

  /** Returns the form that joins two memories, or null. */
  public @Nullable String form(Memory source, Memory destination) {
    for (String form : forms()) {
      if (form.replace("@", "").equals(source.letters() + ">" + destination.letters())) {
        return form;
      }
    }
    return null;
  }

  boolean hasRoute(MvRoute route) {
    return form(route.source(), route.destination()) != null;
  }

  public String copyMnemonic() {
    return copyMnemonic;
  }

  public String reduceMnemonic() {
    return reduceMnemonic;
  }

  /** Tells whether it broadcasts towards L2BM and reduces on the way back. */
  public boolean isShared() {
    return !reduceMnemonic.isEmpty();
  }
}
