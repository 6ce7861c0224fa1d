package eigenlight.chip.fit;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Nonlinearities;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Turns a twin's optical parameters into the engine's {@link Hardware}, and carries the engine's
 * derivatives back to them. The parameters are physical, so a coupler stays unitary however its
 * split is off, and there are far fewer of them than complex factors.
 */
final class OpticalFlaws {
  private static final int NONE = -1;

  /** A parameter whose product with the weight adds to the logarithm of a factor. */
  private record Exponent(int place, double weight) {}

  /**
   * One real number of the hardware: {@code scale·exp(Σ exponents)·(cos e + sense·sin e)}, where e
   * is the error of a coupler's angle.
   *
   * @param row as the engine numbers its derivatives
   */
  private record Factor(int row, double scale, List<Exponent> exponents, int split, int sense) {}

  private final ChipDesign design;
  private final int arms;
  private final int firstElementRow;
  private final int rows;
  private final int commonSplit;
  private final List<Factor> factors = new ArrayList<>();

  /** For each row that belongs to a multiport coupler, the parameter that adds to it. */
  private final Map<Integer, Integer> multiports = new HashMap<>();

  /** The place of the laser's level, or NONE on a linear chip. */
  final int laser;

  OpticalFlaws(ChipDesign design, Numbering numbering) {
    this.design = design;
    arms = design.arms();
    firstElementRow = 2 * (arms + design.sources());
    rows = firstElementRow + design.nonlinearElements() * design.nonlinearity().values().length;
    boolean couplers = design.mesh().count(Kind.MZIS) + design.mesh().count(Kind.COUPLERS) > 0;
    commonSplit = numbering.add(ParameterGroup.SPLIT, couplers ? 1 : 0);
    int commonLoss = numbering.add(ParameterGroup.LOSS, couplers ? 2 : 0);
    laser = design.nonlinearElements() > 0 ? numbering.add(ParameterGroup.LASER) : NONE;
    for (Section section : design.sections()) {
      if (section.kind() == Kind.MZIS || section.kind() == Kind.COUPLERS) {
        addCouplers(section, numbering, commonLoss);
      } else if (section.layer() >= 0) {
        addArms(section, numbering);
      }
    }
    addSources(numbering);
    addElements(numbering);
  }

  Hardware hardware(double[] values) {
    double[] numbers = new double[rows];
    for (int row = 0; row < firstElementRow; row += 2) {
      numbers[row] = 1;
    }
    multiports.forEach((row, place) -> numbers[row] += values[place]);
    for (Factor factor : factors) {
      double error = splitError(factor, values);
      numbers[factor.row] =
          size(factor, values) * (Math.cos(error) + factor.sense * Math.sin(error));
    }
    Hardware hardware =
        Hardware.IDEAL
            .withArms(Arrays.copyOf(numbers, 2 * arms))
            .withSources(Arrays.copyOfRange(numbers, 2 * arms, firstElementRow));
    int each = design.nonlinearity().values().length;
    for (int element = 0; firstElementRow + element * each < rows; element++) {
      int from = firstElementRow + element * each;
      if (Nonlinearities.isAbsorber(design.nonlinearity())) {
        // α_S + α_NS above 1 would give dim light a negative transmission.
        numbers[from] = Math.min(numbers[from], 0.9999 * (1 - numbers[from + 1]));
      }
      hardware = hardware.withElement(element, Arrays.copyOfRange(numbers, from, from + each));
    }
    return hardware;
  }

  /** The engine's rows of derivatives that some parameter moves. */
  int[] rowsInUse() {
    return IntStream.concat(
            factors.stream().mapToInt(Factor::row), multiports.keySet().stream().mapToInt(r -> r))
        .sorted()
        .toArray();
  }

  /** The row of the real part of a source's factor. */
  int sourceRow(int source) {
    return 2 * (arms + source);
  }

  /** Adds to each parameter's derivative, given the derivatives by the engine's rows. */
  void addGradient(double[] values, double[] byRow, double[] gradient) {
    multiports.forEach((row, place) -> gradient[place] += byRow[row]);
    for (Factor factor : factors) {
      double error = splitError(factor, values);
      double cos = Math.cos(error);
      double sin = Math.sin(error);
      double scaled = byRow[factor.row] * size(factor, values);
      for (Exponent exponent : factor.exponents) {
        gradient[exponent.place] += scaled * (cos + factor.sense * sin) * exponent.weight;
      }
      if (factor.split != NONE) {
        gradient[factor.split] += scaled * (factor.sense * cos - sin);
        gradient[commonSplit] += scaled * (factor.sense * cos - sin);
      }
    }
  }

  private double splitError(Factor factor, double[] values) {
    return factor.split == NONE ? 0 : values[commonSplit] + values[factor.split];
  }

  private static double size(Factor factor, double[] values) {
    double logarithm = 0;
    for (Exponent exponent : factor.exponents) {
      logarithm += exponent.weight * values[exponent.place];
    }
    return factor.scale * Math.exp(logarithm);
  }

  // cos(π/4 + e) and sin(π/4 + e) are cos e ∓ sin e times their designed values.
  private void addCouplers(Section section, Numbering numbering, int commonLoss) {
    int losses = numbering.add(ParameterGroup.LOSSES, section.inputs());
    Map<Integer, Integer> splits = new HashMap<>();
    for (int i = 0; i < section.arms().size(); i++) {
      Arm arm = section.arms().get(i);
      if (arm.isLost()) {
        continue;
      }
      List<Exponent> exponents = new ArrayList<>(List.of(new Exponent(losses + arm.source(), 1)));
      int split = NONE;
      if (!section.arms().get(2 * arm.source() + 1).isLost()) {
        int lowerChannel = section.arms().get(2 * arm.source()).target();
        split =
            splits.computeIfAbsent(lowerChannel, unused -> numbering.add(ParameterGroup.SPLITS));
        exponents.add(new Exponent(commonLoss, 1));
      }
      if (section.shifted().contains(arm.source())) {
        exponents.add(new Exponent(commonLoss + 1, 1));
      }
      int sense = arm.source() == arm.target() ? -1 : 1;
      factors.add(new Factor(2 * (section.firstArm() + i), 1, exponents, split, sense));
    }
  }

  private void addArms(Section section, Numbering numbering) {
    for (int i = 0; i < section.arms().size(); i++) {
      int row = 2 * (section.firstArm() + i);
      if (section.arms().get(i).isLost()) {
        continue;
      }
      if (section.kind() == Kind.MULTIPORT) {
        multiports.put(row, numbering.add(ParameterGroup.MULTIPORTS));
        multiports.put(row + 1, numbering.add(ParameterGroup.MULTIPORTS));
      } else {
        add(row, 1, List.of(new Exponent(numbering.add(ParameterGroup.ARM_AMPLITUDES), 1)));
      }
    }
  }

  private void addSources(Numbering numbering) {
    boolean modulated = design.hasModulators();
    int levels = numbering.add(ParameterGroup.INPUT_LEVELS, design.inputs());
    int imbalances = numbering.add(ParameterGroup.INPUT_ARMS, modulated ? design.inputs() : 0);
    for (int source = 0; source < design.sources(); source++) {
      int input = modulated ? source / 2 : source;
      List<Exponent> exponents = new ArrayList<>(List.of(new Exponent(levels + input, 1)));
      if (modulated) {
        exponents.add(new Exponent(imbalances + input, source % 2 == 0 ? 1 : -1));
      }
      if (laser != NONE) {
        exponents.add(new Exponent(laser, 0.5));
      }
      add(sourceRow(source), 1, exponents);
    }
  }

  // An absorber's fixed loss is the same as an arm's, and its mean I_s the same as the laser's
  // level, so neither is a parameter here.
  private void addElements(Numbering numbering) {
    double[] designed = design.nonlinearity().values();
    boolean absorber = Nonlinearities.isAbsorber(design.nonlinearity());
    int elements = design.nonlinearElements();
    for (int p = 0; elements > 0 && p < designed.length; p++) {
      String name = design.nonlinearity().parameters().get(p).name();
      boolean common = !absorber || name.equals("saturable");
      boolean scatters = !absorber || !name.equals("nonSaturable");
      int all = common ? numbering.add(ParameterGroup.NONLINEARITY) : NONE;
      for (int element = 0; element < elements; element++) {
        List<Exponent> exponents = new ArrayList<>();
        if (common) {
          exponents.add(new Exponent(all, 1));
        }
        if (scatters) {
          exponents.add(new Exponent(numbering.add(ParameterGroup.ELEMENTS), 1));
        }
        add(firstElementRow + element * designed.length + p, designed[p], exponents);
      }
    }
  }

  private void add(int row, double scale, List<Exponent> exponents) {
    factors.add(new Factor(row, scale, exponents, NONE, 0));
  }
}
