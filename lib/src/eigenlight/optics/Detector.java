package eigenlight.optics;

/** How the light at the ports becomes the answers. All but the last read the first ports only. */
public enum Detector {
  /** No light: the linear layer's values are the predictions (the paper's 0L). */
  NONE,
  /** Intensity times one trained ratio, the paper's R_o or γ. */
  RATIO,
  /** Intensity with a trained scale and offset for each port, so signed values are in reach. */
  PER_PORT,
  /** An affine map from the intensities at all ports. */
  AFFINE
}
