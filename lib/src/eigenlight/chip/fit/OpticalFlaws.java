package eigenlight.chip.fit;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Nonlinearities;
import eigenlight.optics.Section;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.complex.ComplexUtils;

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
   * One number of the hardware: {@code scale·exp(Σ exponents)·(cos e + sense·sin e)}, where e is
   * the error of a coupler's angle. An arm's may also be turned by a fixed phase.
   *
   * @param row of its real part, as the engine numbers its derivatives
   */
  private record Factor(int row, double scale, List<Exponent> exponents, int split, int sense) {}

  private final ChipDesign design;
  private final int arms;
  private final int firstElementRow;
  private final int rows;
  private final int commonSplit;
  private final List<Factor> factors = new ArrayList<>();

  /** For the row of each arm that has a fixed phase, the place of that phase. */
  private final Map<Integer, Integer> fixedPhases = new HashMap<>();

  final List<Multiport> multiports = new ArrayList<>();

  /** The place of the laser's level, or NONE on a linear chip. */
  final int laser;

  OpticalFlaws(ChipDesign design, Numbering numbering) {
    this.design = design;
    arms = design.arms();
    firstElementRow = 2 * (arms + design.sources());
    rows = firstElementRow + design.nonlinearElements() * design.nonlinearity().values().length;
    boolean couplers = design.sections().stream().anyMatch(OpticalFlaws::joinsPairs);
    commonSplit = numbering.add(ParameterGroup.SPLIT, couplers ? 1 : 0);
    int commonLoss = numbering.add(ParameterGroup.LOSS, couplers ? 2 : 0);
    laser = design.nonlinearElements() > 0 ? numbering.add(ParameterGroup.LASER) : NONE;
    for (Section section : design.sections()) {
      if (joinsPairs(section)) {
        addCouplers(section, numbering, commonLoss);
      } else if (section.kind() == Kind.MULTIPORT) {
        section.couplers().forEach(each -> multiports.add(new Multiport(section, each, numbering)));
      } else if (section.layer() >= 0) {
        addJunctions(section, numbering);
      }
    }
    for (List<Integer> waveguide : UnheatedLoops.closingArms(design)) {
      int place = numbering.add(ParameterGroup.FIXED_PHASES);
      waveguide.forEach(arm -> fixedPhases.put(2 * arm, place));
    }
    addSources(numbering);
    addElements(numbering);
  }

  Hardware hardware(double[] values) {
    double[] numbers = new double[rows];
    for (int row = 0; row < firstElementRow; row += 2) {
      numbers[row] = 1;
    }
    forMultiportRows((row, place) -> numbers[row] += values[place]);
    for (Factor factor : factors) {
      double error = splitError(factor, values);
      numbers[factor.row] =
          size(factor, values) * (Math.cos(error) + factor.sense * Math.sin(error));
    }
    fixedPhases.forEach(
        (row, place) -> {
          numbers[row + 1] = numbers[row] * Math.sin(values[place]);
          numbers[row] *= Math.cos(values[place]);
        });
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
    IntStream.Builder used = IntStream.builder();
    factors.forEach(factor -> used.add(factor.row));
    fixedPhases.keySet().forEach(row -> used.add(row + 1));
    forMultiportRows((row, place) -> used.add(row));
    return used.build().sorted().toArray();
  }

  /** The row of the real part of a source's factor. */
  int sourceRow(int source) {
    return 2 * (arms + source);
  }

  /** Adds to each parameter's derivative, given the derivatives by the engine's rows. */
  void addGradient(double[] values, double[] byRow, double[] gradient) {
    forMultiportRows((row, place) -> gradient[place] += byRow[row]);
    for (Factor factor : factors) {
      double error = splitError(factor, values);
      double cos = Math.cos(error);
      double sin = Math.sin(error);
      double scaled = byRow[factor.row] * size(factor, values);
      Integer phase = fixedPhases.get(factor.row);
      if (phase != null) {
        // The derivative along the turned factor moves its size, and the one across it its phase.
        Complex turned =
            new Complex(byRow[factor.row], byRow[factor.row + 1])
                .multiply(ComplexUtils.polar2Complex(size(factor, values), -values[phase]));
        scaled = turned.getReal();
        gradient[phase] += turned.getImaginary() * (cos + factor.sense * sin);
      }
      for (Exponent exponent : factor.exponents) {
        gradient[exponent.place] += scaled * (cos + factor.sense * sin) * exponent.weight;
      }
      if (factor.split != NONE) {
        gradient[factor.split] += scaled * (factor.sense * cos - sin);
        gradient[commonSplit] += scaled * (factor.sense * cos - sin);
      }
    }
  }

  private void forMultiportRows(BiConsumer<Integer, Integer> rowAndPlace) {
    for (Multiport multiport : multiports) {
      for (int i = 0; i < multiport.arms.length; i++) {
        if (multiport.arms[i] != Section.OPEN) {
          rowAndPlace.accept(2 * multiport.arms[i], multiport.place(i));
          rowAndPlace.accept(2 * multiport.arms[i] + 1, multiport.place(i) + 1);
        }
      }
    }
  }

  private static boolean joinsPairs(Section section) {
    return section.kind() == Kind.MZIS || section.kind() == Kind.COUPLERS;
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
    int splits = numbering.add(ParameterGroup.SPLITS, section.couplers().size());
    for (int channel = 0; channel < section.inputs(); channel++) {
      List<Exponent> exponents = new ArrayList<>(List.of(new Exponent(losses + channel, 1)));
      int split = NONE;
      int straight = 0;
      for (int i = 0; i < section.couplers().size(); i++) {
        List<Integer> inputs = section.couplers().get(i).inputs();
        if (inputs.contains(channel)) {
          split = splits + i;
          straight = inputs.indexOf(channel);
          exponents.add(new Exponent(commonLoss, 1));
        }
      }
      if (section.shifted().contains(channel)) {
        exponents.add(new Exponent(commonLoss + 1, 1));
      }
      for (int side = 0; side < section.armsPerChannel(); side++) {
        if (!section.armsOf(channel).get(side).isLost()) {
          int row = 2 * section.armNumber(channel, side);
          factors.add(new Factor(row, 1, exponents, split, side == straight ? -1 : 1));
        }
      }
    }
  }

  private void addJunctions(Section section, Numbering numbering) {
    for (int i = 0; i < section.arms().size(); i++) {
      if (!section.arms().get(i).isLost()) {
        Exponent amplitude = new Exponent(numbering.add(ParameterGroup.ARM_AMPLITUDES), 1);
        add(2 * (section.firstArm() + i), 1, List.of(amplitude));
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
