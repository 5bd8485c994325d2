package dev.lockstep.mncore2.asm;

import dev.lockstep.core.BitField;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects the fields of one PE word, and enforces the co-issue rules: each resource has one user,
 * and expressions that share a field agree on it.
 */
final class WordBuilder {
  private static final long[] DEFAULTS = PeFields.defaults();

  private final long[] bits = DEFAULTS.clone();
  private final @Nullable Span[] users = new Span[Resource.count()];
  private final List<Agreement> agreements = new ArrayList<>();

  /** A field that the user of {@code span} has fixed. */
  private record Agreement(BitField field, Span span) {}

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
      agreements.add(new Agreement(field, user));
      set(field, value);
    } else if (get(field) != value) {
      throw conflict(user, other, rule);
    }
  }

  /** Returns who first gave a shared field its value. */
  @Nullable Span fixedBy(BitField field) {
    for (int i = 0; i < agreements.size(); i++) {
      if (agreements.get(i).field().position() == field.position()) {
        return agreements.get(i).span();
      }
    }
    return null;
  }

  PeWord build() {
    return new PeWord(bits);
  }
}
