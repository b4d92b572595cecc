<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing it would also pin the versions of the parent's drivers and test libraries. -->
  <groupId>dev.bloomery</groupId>
  <artifactId>bloomery-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>One version for all of Bloomery's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-native</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-guard</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-changelog</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-dedup</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-rocketmq</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-rocketmq-grpc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.bloomery</groupId>
        <artifactId>bloomery-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
