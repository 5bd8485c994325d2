package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Values;
import dev.lockstep.core.Cursor;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.mncore2.tensor.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The array of a {@code LAYOUT=FILE} option, and where it belongs on the chip. */
record PlacedArray(Placement placement, Tensor array) {
  static final String FORM = "LAYOUT=FILE";

  /** Reads the arrays. A NumPy file's type stands for one that the layout leaves out. */
  static List<PlacedArray> read(CommandLine line, Option option) {
    List<PlacedArray> arrays = new ArrayList<>();
    for (Values.Binding binding : Values.bindings(line, option)) {
      Tensor array = TensorFile.read(binding.file());
      ElementType implied =
          TensorFile.isText(binding.file()) ? null : ElementType.of(array.scalar());
      arrays.add(new PlacedArray(placement(binding, implied), array));
    }
    return arrays;
  }

  static Placement placement(Values.Binding binding, @Nullable ElementType implied) {
    return Placement.parse(
        Cursor.over("<layout of " + binding.file() + ">", binding.place()), implied);
  }

  /** Returns the names of the files that some options give. */
  static List<String> files(CommandLine line, Option... options) {
    return Stream.of(options)
        .flatMap(option -> Values.bindings(line, option).stream())
        .map(binding -> binding.file().toString())
        .toList();
  }
}
