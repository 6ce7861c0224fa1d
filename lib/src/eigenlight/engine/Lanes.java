package eigenlight.engine;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The machine's float vectors.
 *
 * <p>Kernels keep two rules. Each is a small method, because C2 boxes every vector of a method that
 * it cannot inline in full. And none calls {@code reduceLanes} or a vector sine, whose results
 * change when the JIT compiles them and would make a seed's numbers depend on timing.
 */
final class Lanes {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  static final int COUNT = SPECIES.length();

  private Lanes() {}

  static FloatVector load(float[] array, int at) {
    return FloatVector.fromArray(SPECIES, array, at);
  }

  static FloatVector all(float value) {
    return FloatVector.broadcast(SPECIES, value);
  }

  static int roundUp(int count, int multiple) {
    return (count + multiple - 1) / multiple * multiple;
  }
}
