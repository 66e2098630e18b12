<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.reckon</groupId>
    <artifactId>reckon-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>reckon-testkit</artifactId>
  <name>Reckon test kit</name>
  <description>Single passes, a local Kubernetes control plane, a fault proxy and JUnit support.</description>

  <dependencies>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-webhooks</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-plan</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.reckon</groupId>
      <artifactId>reckon-remote</artifactId>
    </dependency>
    <!-- For @ReckonTest and FaultExploration only. spring-boot-starter-test brings them all. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-autoconfigure</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-test</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-test</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
