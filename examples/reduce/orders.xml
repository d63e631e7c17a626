<?xml version="1.0" encoding="UTF-8"?>
<orders shop="Café Nord">
  <order id="1001">
    <customer>Lindqvist &amp; Sons</customer>
    <item sku="beans" quantity="4">
      <price>1250</price>
      <discount>200</discount>
    </item>
    <item sku="filters" quantity="0">
      <price>300</price>
    </item>
  </order>
  <!-- Changed by telephone. -->
  <order id="1002">
    <customer>Okafor</customer>
    <item sku="grinder" quantity="1">
      <price>8900</price>
    </item>
    <item sku="cups" quantity="0">
      <price>450</price>
      <discount>50</discount>
    </item>
  </order>
  <order id="1003">
    <customer>Tanaka</customer>
    <item sku="kettle" quantity="2">
      <price>5400</price>
      <discount>400</discount>
    </item>
  </order>
</orders>
