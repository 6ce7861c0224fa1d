//SOURCES AbsorberStage.java
//SOURCES Adam.java
//SOURCES AffineStage.java
//SOURCES ArmWeights.java
//SOURCES Batch.java
//SOURCES Chain.java
//SOURCES ChannelFeed.java
//SOURCES Circuit.java
//SOURCES ClipStage.java
//SOURCES DenseStage.java
//SOURCES Engine.java
//SOURCES FeedStage.java
//SOURCES GainStage.java
//SOURCES Gaussians.java
//SOURCES GradientAxes.java
//SOURCES Lanes.java
//SOURCES LinearFeed.java
//SOURCES MixStage.java
//SOURCES NonlinearStage.java
//SOURCES PackedMatrix.java
//SOURCES Passes.java
//SOURCES Perceptron.java
//SOURCES PhaseFeed.java
//SOURCES Phases.java
//SOURCES Photodiodes.java
//SOURCES Pipeline.java
//SOURCES Probes.java
//SOURCES RadialStage.java
//SOURCES Readout.java
//SOURCES RootStage.java
//SOURCES Shifters.java
//SOURCES SkipStage.java
//SOURCES Stage.java
//SOURCES StuckHeaters.java
//SOURCES Tiles.java
//SOURCES TrainedLaw.java
//SOURCES Workspace.java

/**
 * The numerics behind every simulation, training and fit: single-precision vector kernels, each
 * beside its derivative. No user needs this package.
 */
package eigenlight.engine;
