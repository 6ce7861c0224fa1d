package eigenlight.engine;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Nonlinearities;
import eigenlight.optics.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A chip's design as stages, one for each section. */
final class Circuit {
  final ArmWeights taps;
  final Shifters shifters;
  final Probes probes;
  final List<Section> sections = new ArrayList<>();
  final List<Stage> stages = new ArrayList<>();

  /** The design's values of the nonlinearity's parameters, which training may move. */
  final double[] shared;

  private final Workspace work;

  /**
   * The modulators are left out if {@code firstHeater} is past them, and the heaters before {@code
   * fed} have another phase for every sample. The others' phases open the parameters, and the gains
   * start at {@code firstGain}.
   */
  Circuit(Workspace work, int firstHeater, int fed, int firstGain, boolean forFit) {
    this.work = work;
    ChipDesign chip = work.chip;
    taps = new ArmWeights(chip, Math.max(firstHeater, fed));
    shifters = new Shifters(work, fed);
    probes = new Probes(work, forFit);
    shared = chip.nonlinearity().values();
    int gain = firstGain;
    for (Section section : chip.sections()) {
      if (section.layer() < 0 && firstHeater > 0) {
        continue;
      }
      sections.add(section);
      if (section.kind() == Kind.NONLINEAR) {
        boolean absorbs = Nonlinearities.isAbsorber(chip.nonlinearity());
        Stage law = absorbs ? new AbsorberStage(work, section) : new NonlinearStage(work, section);
        stages.add(probes.around(section, law));
      } else if (section.kind() == Kind.GAIN) {
        stages.add(new GainStage(work, section, gain++));
      } else if (isFed(section)) {
        Stage couplers = probes.around(section, new MixStage(work, taps, section, -1));
        stages.add(new Chain(List.of(shifters.of(section), couplers)));
      } else {
        stages.add(probes.around(section, new MixStage(work, taps, section, firstHeater)));
      }
    }
  }

  /** Whether it is the same linear map for every sample. */
  boolean isShared(Section section) {
    return section.kind().mixes() && !isFed(section);
  }

  void use(Hardware hardware) {
    hardware.requireFits(work.chip);
    taps.use(hardware);
    Map<Integer, List<Double>> own = hardware.elements();
    for (int element = 0; element < work.elements.length; element++) {
      List<Double> values = own.get(element);
      work.elements[element] =
          values == null ? shared : values.stream().mapToDouble(Double::doubleValue).toArray();
    }
  }

  private boolean isFed(Section section) {
    return !section.heaters().isEmpty() && section.heaters().get(0) < shifters.count;
  }
}
