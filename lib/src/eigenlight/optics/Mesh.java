package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The optical part of a network: input waveguides and a stack of layers.
 *
 * <p>{@code Mesh.of(9).reduce(6).padded().reduce(4)} is the paper's 11-layer example. A mesh prints
 * as its shape, such as {@code 9 n2 a n3}, which {@link #parse} reads back.
 */
public record Mesh(int inputs, List<Layer> layers) {
  public static final int MAX_WIDTH = 256;
  public static final int MAX_LAYERS = 2000;
  public static final int MAX_PHASES = 50_000;
  private static final int LAYERS_PER_GAIN = 8;

  public Mesh {
    layers = List.copyOf(layers);
    require(layers.size() <= MAX_LAYERS, "a mesh has at most " + MAX_LAYERS + " layers");
    int width = checked(inputs);
    int phases = 0;
    Layer nextCoupler = Layer.COUPLE_EVEN;
    for (Layer layer : layers) {
      phases += layer.mixes() ? width : 0;
      width = checked(layer.widthAfter(width));
      if (layer == nextCoupler) {
        nextCoupler = layer == Layer.COUPLE_EVEN ? Layer.COUPLE_ODD : Layer.COUPLE_EVEN;
      } else if (layer == Layer.COUPLE_EVEN || layer == Layer.COUPLE_ODD) {
        throw new InputException("coupler layers start at channels 0 and 1 in turn");
      }
    }
    require(phases <= MAX_PHASES, "a mesh has at most " + MAX_PHASES + " phases");
  }

  /** Bare input waveguides. */
  public static Mesh of(int inputs) {
    return new Mesh(inputs, List.of());
  }

  /**
   * Reads a shape: the number of inputs, then {@code n} (narrow), {@code w} (widen), {@code c}
   * (couplers), {@code a} (absorber), {@code g} (gain) or {@code p} (padded block), each with an
   * optional count.
   */
  public static Mesh parse(String shape) {
    String[] words = shape.strip().split("[\\s,]+", -1);
    require(
        words[0].matches("\\d{1,4}"), "a shape starts with its number of inputs, as in 9 n2 a n3");
    Mesh mesh = of(Integer.parseInt(words[0]));
    for (String word : List.of(words).subList(1, words.length)) {
      require(
          word.matches("[nwcagp]\\d{0,4}"),
          "'" + word + "' in the shape is not n, w, c, a, g or p with an optional count");
      int count = word.length() == 1 ? 1 : Integer.parseInt(word.substring(1));
      for (int i = 0; i < count; i++) {
        mesh =
            switch (word.charAt(0)) {
              case 'n' -> mesh.then(List.of(Layer.NARROW));
              case 'w' -> mesh.then(List.of(Layer.WIDEN));
              case 'c' -> mesh.couplers(1);
              case 'a' -> mesh.absorber();
              case 'g' -> mesh.gain();
              default -> mesh.padded();
            };
      }
    }
    return mesh;
  }

  private Mesh then(List<Layer> more) {
    List<Layer> all = new ArrayList<>(layers);
    all.addAll(more);
    return new Mesh(inputs, all);
  }

  /** Adds narrowing layers down to {@code width}. */
  public Mesh narrow(int width) {
    require(width <= outputs(), "cannot narrow " + outputs() + " channels to " + width);
    return then(Collections.nCopies(outputs() - checked(width), Layer.NARROW));
  }

  /** Adds widening layers up to {@code width}. */
  public Mesh widen(int width) {
    require(width >= outputs(), "cannot widen " + outputs() + " channels to " + width);
    return then(Collections.nCopies(checked(width) - outputs(), Layer.WIDEN));
  }

  public Mesh absorber() {
    return then(List.of(Layer.ABSORBER));
  }

  public Mesh gain() {
    return then(List.of(Layer.GAIN));
  }

  /** Adds coupler layers, which start at channels 0 and 1 in turn along the whole mesh. */
  public Mesh couplers(int count) {
    int before = count(Layer.COUPLE_EVEN) + count(Layer.COUPLE_ODD);
    List<Layer> more = new ArrayList<>();
    for (int i = before; i < before + count; i++) {
      more.add(i % 2 == 0 ? Layer.COUPLE_EVEN : Layer.COUPLE_ODD);
    }
    return then(more);
  }

  /** Adds the paper's reduction block: narrowing layers down to {@code width}, and an absorber. */
  public Mesh reduce(int width) {
    return narrow(width).absorber();
  }

  /** Adds the paper's padded block: n layers (n+1 for odd n) at width n, and an absorber. */
  public Mesh padded() {
    Mesh mesh = this;
    for (int i = 0; i < outputs(); i += 2) {
      mesh = mesh.then(List.of(Layer.NARROW, Layer.WIDEN));
    }
    return mesh.absorber();
  }

  /** Puts a gain layer after every eighth narrowing or widening layer, as the paper does. */
  public Mesh withGains() {
    List<Layer> all = new ArrayList<>();
    int lossy = 0;
    for (Layer layer : layers) {
      all.add(layer);
      if ((layer == Layer.NARROW || layer == Layer.WIDEN) && ++lossy % LAYERS_PER_GAIN == 0) {
        all.add(Layer.GAIN);
      }
    }
    return new Mesh(inputs, all);
  }

  /** The channels that enter each layer, and last those that leave the mesh. */
  public int[] widths() {
    int[] widths = new int[layers.size() + 1];
    widths[0] = inputs;
    for (int i = 0; i < layers.size(); i++) {
      widths[i + 1] = layers.get(i).widthAfter(widths[i]);
    }
    return widths;
  }

  public int outputs() {
    return widths()[layers.size()];
  }

  /** The number of layers that have phase shifters. */
  public int depth() {
    return layers.size() - count(Layer.ABSORBER) - count(Layer.GAIN);
  }

  public int phases() {
    int[] widths = widths();
    int phases = 0;
    for (int i = 0; i < layers.size(); i++) {
      phases += layers.get(i).mixes() ? widths[i] : 0;
    }
    return phases;
  }

  public int count(Layer kind) {
    return Collections.frequency(layers, kind);
  }

  @Override
  public String toString() {
    StringBuilder shape = new StringBuilder().append(inputs);
    for (int i = 0, run; i < layers.size(); i += run) {
      run = 1;
      while (i + run < layers.size() && letter(i + run) == letter(i)) {
        run++;
      }
      shape.append(' ').append(letter(i)).append(run > 1 ? Integer.toString(run) : "");
    }
    return shape.toString();
  }

  private char letter(int index) {
    return switch (layers.get(index)) {
      case NARROW -> 'n';
      case WIDEN -> 'w';
      case COUPLE_EVEN, COUPLE_ODD -> 'c';
      case ABSORBER -> 'a';
      case GAIN -> 'g';
    };
  }

  private static int checked(int width) {
    if (width < 1 || width > MAX_WIDTH) {
      throw new InputException("a mesh is 1 to " + MAX_WIDTH + " channels wide, not " + width);
    }
    return width;
  }
}
