package eigenlight.optics;

import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Section.Arm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Works out which waveguide feeds which, and by what factor. The topology stands only here. */
final class Wiring {
  private final List<Section> sections = new ArrayList<>();
  private final Budget budget;
  private int heaters;
  private int arms;
  private int elements;

  private Wiring(Budget budget) {
    this.budget = budget;
  }

  static List<Section> of(ChipDesign design) {
    Wiring wiring = new Wiring(design.budget());
    Mesh mesh = design.mesh();
    int[] widths = mesh.widths();
    wiring.heaters = design.modulatorHeaters();
    for (int i = 0; i < mesh.layers().size(); i++) {
      Layer layer = mesh.layers().get(i);
      for (int half = 0; half < (layer.kind() == Kind.MZIS ? 2 : 1); half++) {
        wiring.add(i, layer, widths[i]);
      }
    }
    if (!design.build().watched().isEmpty()) {
      wiring.meters(mesh.layers().size(), mesh.outputs(), design.watched());
    }
    // The modulators' arms are numbered last, so that a mesh's do not depend on how light enters.
    if (design.hasModulators()) {
      wiring.sections.add(0, wiring.modulators(mesh.inputs()));
    }
    return List.copyOf(wiring.sections);
  }

  private void add(int index, Layer layer, int width) {
    List<Integer> shifted = layer.kind() == Kind.MZIS ? layer.pairs() : every(layer.phases(width));
    boolean[] heated = new boolean[width];
    for (int channel : shifted) {
      heated[channel] = true;
    }
    int[] pairOf = pairOf(layer, width);
    int sides = layer.kind() == Kind.MULTIPORT ? Math.max(2, width) : layer.mixes() ? 2 : 0;
    List<Arm> paths = new ArrayList<>(sides * width);
    double shifter = budget.amplitude(Budget.Key.SHIFTER_LOSS_DB);
    double coupler = transmitted(layer.kind());
    for (int channel = 0; channel < width; channel++) {
      boolean passesBy = layer.kind().joinsPairs() && pairOf[channel] < 0;
      double amplitude = (heated[channel] ? shifter : 1) * (passesBy ? 1 : coupler);
      for (int side = 0; side < sides; side++) {
        paths.add(arm(layer, width, channel, side, pairOf[channel], amplitude));
      }
    }
    int after = layer.widthAfter(width);
    List<Section.Coupler> couplers = new ArrayList<>();
    for (int pair : layer.pairs()) {
      couplers.add(new Section.Coupler(List.of(pair, pair + 1), List.of(pair, pair + 1)));
    }
    if (layer.kind() == Kind.MULTIPORT) {
      couplers.add(new Section.Coupler(every(width), every(width)));
    }
    List<Integer> own = every(heaters + shifted.size()).subList(heaters, heaters + shifted.size());
    List<Integer> active = every(layer.mixes() ? 0 : width);
    sections.add(
        new Section(
            index,
            layer.kind(),
            width,
            after,
            shifted,
            own,
            couplers,
            paths,
            active,
            heaters,
            arms,
            elements));
    heaters += shifted.size();
    arms += paths.size();
    elements += layer.kind() == Kind.NONLINEAR ? width : 0;
  }

  private void meters(int layer, int width, List<Integer> watched) {
    List<Arm> paths = new ArrayList<>();
    for (int channel = 0; channel < width; channel++) {
      int port = watched.indexOf(channel);
      paths.add(new Arm(channel, Math.max(0, port), port < 0 ? 0 : 1, 0));
      paths.add(new Arm(channel, 0, 0, 0));
    }
    sections.add(
        new Section(
            layer,
            Kind.COUPLERS,
            width,
            watched.size(),
            List.of(),
            List.of(),
            List.of(),
            paths,
            List.of(),
            heaters,
            arms,
            elements));
    arms += paths.size();
  }

  private static Arm arm(Layer layer, int width, int channel, int side, int pair, double size) {
    Arm lost = new Arm(channel, 0, 0, 0);
    if (layer.kind() == Kind.MULTIPORT) {
      // An ideal MMI is this discrete Fourier transform, up to the order and phases of its ports.
      double angle = 2 * Math.PI * channel * side / width;
      double each = size / Math.sqrt(width);
      return side < width
          ? new Arm(channel, side, each * Math.cos(angle), each * Math.sin(angle))
          : lost;
    } else if (!layer.kind().joinsPairs()) {
      int target = channel + side - (layer.kind() == Kind.NARROW ? 1 : 0);
      boolean within = target >= 0 && target < layer.widthAfter(width);
      return within ? new Arm(channel, target, size / 2, 0) : lost;
    } else if (pair < 0) {
      return side == 0 ? new Arm(channel, channel, size, 0) : lost;
    }
    double half = size * Math.sqrt(0.5);
    return pair + side == channel
        ? new Arm(channel, channel, half, 0)
        : new Arm(channel, pair + side, 0, half);
  }

  // Each input's two arms merge as in a narrowing layer: 16·(e^(iθa) + e^(iθb)) / 2.
  private Section modulators(int inputs) {
    double half = budget.amplitude(Budget.Key.SHIFTER_LOSS_DB) * transmitted(Kind.NARROW) / 2;
    List<Arm> paths = new ArrayList<>();
    for (int channel = 0; channel < 2 * inputs; channel++) {
      paths.addAll(List.of(new Arm(channel, channel / 2, half, 0), new Arm(channel, 0, 0, 0)));
    }
    return new Section(
        -1,
        Kind.NARROW,
        2 * inputs,
        inputs,
        every(2 * inputs),
        every(2 * inputs),
        List.of(),
        paths,
        List.of(),
        0,
        arms,
        0);
  }

  // A merging layer has two Y junctions on every path: one splits and one joins.
  private double transmitted(Kind kind) {
    return switch (kind) {
      case NARROW, WIDEN -> Math.pow(budget.amplitude(Budget.Key.JUNCTION_LOSS_DB), 2);
      case MULTIPORT -> budget.amplitude(Budget.Key.MULTIPORT_LOSS_DB);
      default -> budget.amplitude(Budget.Key.COUPLER_LOSS_DB);
    };
  }

  // The lower channel of the pair that each channel belongs to, or −1.
  private static int[] pairOf(Layer layer, int width) {
    int[] pairOf = new int[width];
    Arrays.fill(pairOf, -1);
    for (int pair : layer.pairs()) {
      pairOf[pair] = pair;
      pairOf[pair + 1] = pair;
    }
    return pairOf;
  }

  static List<Integer> every(int channels) {
    List<Integer> all = new ArrayList<>(channels);
    for (int channel = 0; channel < channels; channel++) {
      all.add(channel);
    }
    return all;
  }
}
