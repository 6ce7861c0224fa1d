package eigenlight.design;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer;
import eigenlight.optics.Mesh;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A kind of mesh that the search builds at any size. */
enum MeshFamily {
  MERGING("merging"),
  COUPLERS("couplers"),
  CLEMENTS("Clements, one lit"),
  CLEMENTS_ALL_LIT("Clements, all lit");

  final String label;

  MeshFamily(String label) {
    this.label = label;
  }

  /** The foundry's figures on this kind of mesh, from small to large, in steps that widen. */
  List<ChipDesign> upTo(int heaters, ChipDesign foundry, boolean nonlinear) {
    return IntStream.iterate(3, size -> size + (size < 10 ? 1 : size < 20 ? 2 : 4))
        .mapToObj(size -> chip(foundry, size, nonlinear))
        .takeWhile(chip -> chip.heaters() <= heaters)
        .toList();
  }

  // The size is the number of inputs. A nonlinear layer goes half-way.
  private ChipDesign chip(ChipDesign foundry, int size, boolean nonlinear) {
    Mesh mesh =
        switch (this) {
          case MERGING -> Mesh.of(size).narrow(size / 2);
          case COUPLERS -> Mesh.of(size).couplers(size);
          case CLEMENTS, CLEMENTS_ALL_LIT -> Mesh.clements(size);
        };
    List<Layer> layers = new ArrayList<>(mesh.layers());
    if (nonlinear) {
      layers.add(layers.size() / 2, Layer.NONLINEAR);
    }
    ChipDesign modulated = foundry.modulated().with(new Mesh(size, layers));
    return switch (this) {
      case MERGING -> modulated;
      case CLEMENTS -> modulated.lit(size / 2);
      case COUPLERS, CLEMENTS_ALL_LIT -> modulated.lit(0, IntStream.range(1, size).toArray());
    };
  }
}
