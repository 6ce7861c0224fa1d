package eigenlight.design;

import static eigenlight.io.InputException.require;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import eigenlight.data.Dataset;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the smallest mesh that meets a target error. Each setting changes the search and returns
 * it.
 *
 * <p>Each kind of mesh grows until it is well within the target, with a short training at each
 * size. The best of each size then get a full training, from there downwards until one misses the
 * target. Only validation data choose.
 */
public final class DesignSearch {
  private static final int MOST_HEATERS = 5000;
  // A kind of mesh grows until its error is this share of the target.
  private static final double WELL_WITHIN = 0.75;

  /** One kind of mesh from small to large, all with the same number of passes. */
  private record Ladder(String family, List<Network> networks) {}

  private final ChipDesign foundry;
  private final Dataset data;
  private final double target;
  private int maxHeaters = 600;
  private IntUnaryOperator steps = passCount -> passCount == 1 ? 100_000 : 20_000;
  private int[] passes = {1};
  private UnaryOperator<Recipe> adjust = recipe -> recipe;
  private int threads = Parallel.cores();
  private @Nullable Path folder;
  private @Nullable Progress progress;

  private DesignSearch(ChipDesign foundry, Dataset data, double target) {
    this.foundry = foundry;
    this.data = data;
    this.target = target;
  }

  /**
   * A search among meshes of up to 600 heaters, in one pass.
   *
   * @param foundry gives its budget, heaters and nonlinearity to every mesh, and is tried itself
   * @param target the RMSE over each matrix's largest element
   */
  public static DesignSearch of(ChipDesign foundry, Dataset data, double target) {
    require(target > 0 && target < 1, "the target is a fraction, such as 0.02, and not " + target);
    require(
        foundry.maxRadians() >= 2 * Math.PI,
        Text.format(
            "a heater must reach 2 pi, which takes %.2f %s, and the chip's limit is %s",
            Math.sqrt(2) * foundry.piSetting(), foundry.unit(), Text.brief(foundry.maxSetting())));
    return new DesignSearch(foundry, data, target);
  }

  public DesignSearch maxHeaters(int count) {
    require(count <= MOST_HEATERS, "the search tries at most " + MOST_HEATERS + " heaters");
    maxHeaters = count;
    return this;
  }

  /** The batches of a full training: by default 100,000 for one pass and 20,000 for several. */
  public DesignSearch steps(int count) {
    steps = passCount -> count;
    return this;
  }

  /** Searches for each of these numbers of passes, which shows how many heaters they save. */
  public DesignSearch passes(int... counts) {
    require(
        counts.length > 0 && Arrays.stream(counts).allMatch(k -> k >= 1 && k <= Network.MAX_PASSES),
        "the passes must be from 1 to " + Network.MAX_PASSES + ", not " + Arrays.toString(counts));
    passes = Arrays.stream(counts).distinct().sorted().toArray();
    return this;
  }

  /** Changes each training's {@code Recipe.best(passes)}: {@code recipes(r -> r.seed(2))}. */
  public DesignSearch recipes(UnaryOperator<Recipe> change) {
    adjust = change;
    return this;
  }

  public DesignSearch threads(int count) {
    threads = count;
    return this;
  }

  /** Saves each training here, and takes up those that an earlier search left. */
  public DesignSearch savingIn(Path trainings) {
    folder = trainings;
    return this;
  }

  public DesignSearch progress(Progress listener) {
    progress = listener;
    return this;
  }

  public DesignResult run() {
    List<Ladder> ladders = ladders();
    require(
        !ladders.isEmpty(),
        Text.format("no mesh of at most %d heaters has %d ports", maxHeaters, data.order()));
    Trainings trainings = new Trainings(data, adjust, steps, folder);
    Progress whole = progress == null ? Progress.byDefault("Searching") : progress;

    List<Candidate> designs = new ArrayList<>();
    Progress eachLadder = whole.part(0.7 / ladders.size());
    Parallel.map(ladders.size(), threads, i -> climb(ladders.get(i), trainings, eachLadder))
        .forEach(designs::addAll);

    Map<List<Object>, List<Candidate>> byKind =
        designs.stream()
            .collect(
                groupingBy(
                    d -> List.of(d.passes(), d.isNonlinear()), LinkedHashMap::new, toList()));
    List<List<Candidate>> kinds = List.copyOf(byKind.values());
    Progress eachKind = whole.part(0.3 / kinds.size());
    Parallel.map(kinds.size(), threads, i -> descend(kinds.get(i), trainings, eachKind))
        .forEach(designs::addAll);

    // A nonlinear layer is only chosen if the same mesh cannot do without it.
    simplestMeeting(designs)
        .filter(Candidate::isNonlinear)
        .ifPresent(best -> designs.add(trainings.moved(best, best.chip().linear(), true)));

    Optional<Candidate> chosen = simplestMeeting(designs);
    Candidate best = chosen.orElse(Collections.min(designs, Candidate.by(Candidate::error)));
    Bottleneck limit = chosen.isPresent() ? Bottleneck.NONE : Bottleneck.of(best, trainings);
    return new DesignResult(data, target, designs, best, limit, trainings.resumed());
  }

  // Each family's chips, and the foundry file's own if no family has it.
  private List<Ladder> ladders() {
    List<Ladder> ladders = new ArrayList<>();
    for (int count : passes) {
      boolean holdsFoundry = false;
      for (boolean nonlinear : List.of(false, true)) {
        for (MeshFamily family : MeshFamily.values()) {
          List<ChipDesign> chips = family.upTo(maxHeaters, foundry, nonlinear);
          ladders.add(new Ladder(family.label, networks(chips, count)));
          holdsFoundry |= chips.contains(foundry);
        }
      }
      if (!holdsFoundry) {
        ladders.add(new Ladder("as given", networks(List.of(foundry), count)));
      }
    }
    ladders.removeIf(ladder -> ladder.networks().isEmpty());
    return ladders;
  }

  private List<Network> networks(List<ChipDesign> chips, int count) {
    int order = data.order();
    return chips.stream()
        .filter(chip -> chip.ports() * count >= order)
        .filter(chip -> chip.heaters() > 0 && chip.heaters() <= maxHeaters)
        .map(chip -> Network.of(order * (order + 1) / 2, order, chip, count))
        .toList();
  }

  private List<Candidate> climb(Ladder ladder, Trainings trainings, Progress part) {
    List<Candidate> designs = new ArrayList<>();
    double work = ladder.networks().stream().mapToInt(each -> each.chip().heaters()).sum();
    for (Network network : ladder.networks()) {
      if (designs.stream().noneMatch(each -> each.error() <= WELL_WITHIN * target)) {
        designs.add(trainings.train(ladder.family(), network, false));
      }
      part.advance(network.chip().heaters() / work);
    }
    return designs;
  }

  // From the smallest design that met the target, or else the best, down to one that fails it.
  private List<Candidate> descend(List<Candidate> designs, Trainings trainings, Progress part) {
    List<Candidate> front = Candidate.front(designs, Candidate::heaters);
    List<Candidate> finished = new ArrayList<>();
    int first = simplestMeeting(front).map(front::indexOf).orElse(front.size() - 1);
    for (int i = first; i >= 0 && finished.stream().allMatch(this::meets); i--) {
      finished.add(trainings.train(front.get(i).family(), front.get(i).model().network(), true));
    }
    part.advance(1);
    return finished;
  }

  private Optional<Candidate> simplestMeeting(List<Candidate> designs) {
    return designs.stream().filter(this::meets).min(Candidate.SIMPLEST_FIRST);
  }

  // With two standard errors to spare, or the luckiest of many would miss on new matrices.
  private boolean meets(Candidate design) {
    return design.error() * (1 + 2 / Math.sqrt(data.validation().size())) <= target;
  }
}
