//SOURCES Bottleneck.java
//SOURCES Candidate.java
//SOURCES DesignResult.java
//SOURCES DesignSearch.java
//SOURCES MeshFamily.java
//SOURCES Trainings.java

/** The search for the smallest mesh that meets a target error. */
package eigenlight.design;
