<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- A platform of one's own, without a calibration: eight nodes on a backbone of four links' rate. -->
  <cluster id="lab" prefix="lab-" suffix="" radical="1-8" speed="1Gf" core="2"
           bw="1Gbps" lat="20us" bb_bw="4Gbps" bb_lat="0us"/>
</platform>
