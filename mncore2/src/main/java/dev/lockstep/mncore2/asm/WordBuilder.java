package dev.lockstep.mncore2.asm;

import dev.lockstep.core.BitField;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects the fields of one PE word, and enforces the co-issue rules: each resource has one user,
 * and expressions that share a field agree on it.
 */
final class WordBuilder {
  private static final long[] DEFAULTS = PeFields.defaults();

  private final long[] bits = DEFAULTS.clone();
  private final @Nullable Span[] users = new Span[Resource.count()];

  /** By the position of a shared field, who first gave it its value. */
  private final @Nullable Span[] fixers = new Span[PeFields.BITS];

  static InputException conflict(Span second, Span first, String message) {
    return new InputException(
        Diagnostic.error(second, "co-issue", message).withNote(first, "it conflicts with this"));
  }

  /** Takes a resource that has room for one user. */
  void claim(Resource resource, Span user) {
    Span other = users[resource.ordinal()];
    if (other != null) {
      throw conflict(user, other, resource.description() + " is used twice in one step");
    }
    users[resource.ordinal()] = user;
  }

  @Nullable Span user(Resource resource) {
    return users[resource.ordinal()];
  }

  /** Sets a field that belongs to a claimed resource. */
  void set(BitField field, int value) {
    field.set(bits, value);
  }

  void set(BitField field, boolean value) {
    field.set(bits, value ? 1 : 0);
  }

  int get(BitField field) {
    return field.get(bits);
  }

  /** Sets a field that several expressions may need; {@code rule} says why they must agree. */
  void agree(BitField field, int value, Span user, String rule) {
    Span other = fixedBy(field);
    if (other == null) {
      fixers[field.position()] = user;
      set(field, value);
    } else if (get(field) != value) {
      throw conflict(user, other, rule);
    }
  }

  /** Returns who first gave a shared field its value. */
  @Nullable Span fixedBy(BitField field) {
    return fixers[field.position()];
  }

  /** Starts the next word. */
  void clear() {
    System.arraycopy(DEFAULTS, 0, bits, 0, bits.length);
    Arrays.fill(users, null);
    Arrays.fill(fixers, null);
  }

  PeWord build() {
    return new PeWord(bits.clone());
  }
}
