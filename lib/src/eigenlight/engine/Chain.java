package eigenlight.engine;

import java.util.List;

/** Stages one after another. */
final class Chain implements Stage {
  private final Stage[] stages;

  Chain(List<Stage> stages) {
    this.stages = stages.toArray(new Stage[0]);
  }

  @Override
  public void prepare() {
    for (Stage stage : stages) {
      stage.prepare();
    }
  }

  @Override
  public float[][] forward(float[][] in, int blocks) {
    float[][] tile = in;
    for (Stage stage : stages) {
      tile = stage.forward(tile, blocks);
    }
    return tile;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    float[][] tile = gradient;
    for (int i = stages.length - 1; i >= 0; i--) {
      tile = stages[i].backward(tile, blocks);
    }
    return tile;
  }

  @Override
  public void collect() {
    for (Stage stage : stages) {
      stage.collect();
    }
  }
}
