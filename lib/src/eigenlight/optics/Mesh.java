package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Layer.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A chip's circuit behind any modulators: input waveguides and a stack of layers. Immutable.
 *
 * <p>{@code Mesh.of(9).reduce(6).padded().reduce(4)} is the paper's 11-layer example. A mesh prints
 * as its shape, such as {@code 9 n2 a n3} or {@code 8 m8}, which {@link #parse} reads back. One
 * that a chip file gives as a netlist has no shape, and takes no further layers.
 */
public final class Mesh {
  public static final int MAX_WIDTH = 256;
  public static final int MAX_LAYERS = 2000;
  public static final int MAX_PHASES = 50_000;
  public static final int MAX_MULTIPORT_WIDTH = 32;
  private static final int LAYERS_PER_GAIN = 8;

  private final List<Layer> layers;
  private final int[] widths;
  private final int phases;

  /** Null for a shape, whose components depend on the chip's cell. */
  private final @Nullable List<Slice> slices;

  public Mesh(int inputs, List<Layer> layers) {
    require(layers.size() <= MAX_LAYERS, "a mesh has at most " + MAX_LAYERS + " layers");
    this.layers = List.copyOf(layers);
    slices = null;
    widths = new int[layers.size() + 1];
    widths[0] = requireWidth(inputs);
    int shifters = 0;
    for (int i = 0; i < layers.size(); i++) {
      layers.get(i).requireFits(widths[i]);
      shifters += layers.get(i).phases(widths[i]);
      widths[i + 1] = requireWidth(layers.get(i).widthAfter(widths[i]));
    }
    phases = requirePhases(shifters);
  }

  Mesh(Schematic netlist) {
    phases = requirePhases(netlist.heaters().size());
    requireWidth(netlist.inputs());
    slices = NetlistLayout.of(netlist);
    layers = slices.stream().map(slice -> new Layer(slice.kind(), List.of())).toList();
    widths = new int[layers.size() + 1];
    widths[0] = netlist.inputs();
    for (int i = 0; i < layers.size(); i++) {
      widths[i + 1] = slices.get(i).leaving().size();
    }
  }

  /** Bare input waveguides. */
  public static Mesh of(int inputs) {
    return new Mesh(inputs, List.of());
  }

  /** The rectangular mesh of n(n−1)/2 MZIs in n columns. */
  public static Mesh clements(int modes) {
    return of(modes).mzis(modes);
  }

  /** The triangular mesh of n(n−1)/2 MZIs in 2n−3 columns. Its long side lies on channel 0. */
  public static Mesh reck(int modes) {
    int last = 2 * requireWidth(modes) - 4;
    List<Layer> columns = new ArrayList<>();
    for (int column = 0; column <= last; column++) {
      columns.add(Layer.filled(Kind.MZIS, column % 2, Math.min(column, last - column) + 2));
    }
    return new Mesh(modes, columns);
  }

  /** Reads a shape: the number of inputs, then a word for each run of layers. */
  public static Mesh parse(String shape) {
    return Shape.parse(shape);
  }

  /** Adds layers, such as {@code new Layer(Kind.MZIS, List.of(0, 4))} for a column with gaps. */
  public Mesh then(List<Layer> more) {
    List<Layer> all = new ArrayList<>(shapeLayers());
    all.addAll(more);
    return new Mesh(inputs(), all);
  }

  /** Adds narrowing layers down to {@code width}. */
  public Mesh narrow(int width) {
    require(width <= outputs(), "cannot narrow " + outputs() + " channels to " + width);
    return then(Collections.nCopies(outputs() - requireWidth(width), Layer.NARROW));
  }

  /** Adds widening layers up to {@code width}. */
  public Mesh widen(int width) {
    require(width >= outputs(), "cannot widen " + outputs() + " channels to " + width);
    return then(Collections.nCopies(requireWidth(width) - outputs(), Layer.WIDEN));
  }

  /** Adds the chip's nonlinearity, which is the paper's absorber unless the chip names another. */
  public Mesh absorber() {
    return then(List.of(Layer.NONLINEAR));
  }

  public Mesh gain() {
    return then(List.of(Layer.GAIN));
  }

  public Mesh multiport() {
    return then(List.of(Layer.MULTIPORT));
  }

  /** Adds coupler layers, which start at channels 0 and 1 in turn along the whole mesh. */
  public Mesh couplers(int count) {
    return alternating(Kind.COUPLERS, count);
  }

  /** Adds columns of MZIs, which start at channels 0 and 1 in turn along the whole mesh. */
  public Mesh mzis(int columns) {
    return alternating(Kind.MZIS, columns);
  }

  private Mesh alternating(Kind kind, int count) {
    require(count >= 0 && count <= MAX_LAYERS, "a mesh has 0 to " + MAX_LAYERS + " layers");
    int before = count(kind);
    int width = outputs();
    List<Layer> more = new ArrayList<>();
    for (int i = before; i < before + count; i++) {
      more.add(Layer.filled(kind, i % 2, width));
    }
    return then(more);
  }

  /** Adds the paper's reduction block: narrowing layers down to {@code width}, and an absorber. */
  public Mesh reduce(int width) {
    return narrow(width).absorber();
  }

  /** Adds the paper's padded block: n layers (n+1 for odd n) at width n, and an absorber. */
  public Mesh padded() {
    List<Layer> block = new ArrayList<>();
    for (int i = 0, width = outputs(); i < width; i += 2) {
      block.addAll(List.of(Layer.NARROW, Layer.WIDEN));
    }
    return then(block).absorber();
  }

  /** Puts a gain layer after every eighth narrowing or widening layer, as the paper does. */
  public Mesh withGains() {
    List<Layer> all = new ArrayList<>();
    int lossy = 0;
    for (Layer layer : shapeLayers()) {
      all.add(layer);
      boolean merges = layer.kind() == Kind.NARROW || layer.kind() == Kind.WIDEN;
      if (merges && ++lossy % LAYERS_PER_GAIN == 0) {
        all.add(Layer.GAIN);
      }
    }
    return new Mesh(inputs(), all);
  }

  /** The same mesh with no nonlinear layer. */
  public Mesh linear() {
    if (isNetlist()) {
      return new Mesh(netlist().without(Schematic.Kind.NONLINEAR));
    }
    return new Mesh(inputs(), layers.stream().filter(l -> l.kind() != Kind.NONLINEAR).toList());
  }

  /** Whether it was given as a netlist, and not as a shape. */
  public boolean isNetlist() {
    return slices != null;
  }

  /** A netlist has a layer for each of its sections, which gives only the section's kind. */
  public List<Layer> layers() {
    return layers;
  }

  /** The channels that enter each layer, and last those that leave the mesh. */
  public int[] widths() {
    return widths.clone();
  }

  public int inputs() {
    return widths[0];
  }

  public int outputs() {
    return widths[layers.size()];
  }

  /** The number of layers that have phase shifters. */
  public int depth() {
    return layers.size() - count(Kind.NONLINEAR) - count(Kind.GAIN);
  }

  public int phases() {
    return phases;
  }

  public int count(Kind kind) {
    int count = 0;
    for (Layer layer : layers) {
      count += layer.kind() == kind ? 1 : 0;
    }
    return count;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Mesh that
        && inputs() == that.inputs()
        && layers.equals(that.layers)
        && Objects.equals(slices, that.slices);
  }

  @Override
  public int hashCode() {
    return Objects.hash(inputs(), layers);
  }

  @Override
  public String toString() {
    return isNetlist()
        ? Text.format("%dx%d netlist of %d shifters", inputs(), outputs(), phases)
        : Shape.of(this);
  }

  /** A netlist's components, as they are laid out. */
  List<Slice> slices() {
    return Objects.requireNonNull(slices);
  }

  Schematic netlist() {
    return Slice.join(inputs(), slices());
  }

  private List<Layer> shapeLayers() {
    require(!isNetlist(), "layers can be added only to a shape, and this mesh is a netlist");
    return layers;
  }

  private static int requirePhases(int phases) {
    require(phases <= MAX_PHASES, "a mesh has at most " + MAX_PHASES + " phases");
    return phases;
  }

  static int requireWidth(int width) {
    if (width < 1 || width > MAX_WIDTH) {
      throw new InputException("a mesh is 1 to " + MAX_WIDTH + " channels wide, not " + width);
    }
    return width;
  }
}
