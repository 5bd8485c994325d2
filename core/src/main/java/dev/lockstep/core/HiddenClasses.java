package dev.lockstep.core;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * Makes classes that each have a constant of their own. The JIT compiler folds and inlines what a
 * static final field holds, so a copy of a class of loops for each operation runs as if it had been
 * written for that one.
 */
public final class HiddenClasses {
  private HiddenClasses() {}

  /** Defines a class in the lookup's package, and makes an instance with its one constructor. */
  public static Object instantiate(
      MethodHandles.Lookup lookup, byte[] code, Object constant, Object... arguments) {
    try {
      Constructor<?> constructor =
          lookup
              .defineHiddenClassWithClassData(code, constant, true)
              .lookupClass()
              .getDeclaredConstructors()[0];
      constructor.setAccessible(true);
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot define a class beside " + lookup.lookupClass(), e);
    }
  }

  /** Returns the constant of the lookup's class, or null if that is not hidden. */
  public static <T> @Nullable T constant(MethodHandles.Lookup lookup, Class<T> type) {
    try {
      return lookup.lookupClass().isHidden() ? MethodHandles.classData(lookup, "_", type) : null;
    } catch (IllegalAccessException e) {
      throw new LinkageError("a class cannot read its own constant", e);
    }
  }
}
