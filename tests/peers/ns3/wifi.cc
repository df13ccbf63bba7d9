// Ad hoc 802.11 in ns-3, set up as `scenarios/validation/ieee802_11.yaml` is.
#include "traffic.h"

#include <ns3/command-line.h>
#include <ns3/config.h>
#include <ns3/mobility-helper.h>
#include <ns3/mobility-model.h>
#include <ns3/packet.h>
#include <ns3/propagation-delay-model.h>
#include <ns3/propagation-loss-model.h>
#include <ns3/string.h>
#include <ns3/table-based-error-rate-model.h>
#include <ns3/wifi-mac-queue.h>
#include <ns3/wifi-utils.h>
#include <ns3/yans-wifi-helper.h>

#include <array>
#include <cstring>

using namespace ns3;

namespace {

// The SINR in dB at which this share of frames of 500 bytes gets through.
double Threshold(const WifiMode &mode, double share) {
    const auto model = CreateObject<TableBasedErrorRateModel>();
    WifiTxVector vector;
    vector.SetMode(mode);
    vector.SetChannelWidth(20);
    int step = -1000;
    while (model->GetChunkSuccessRate(mode, vector, DbToRatio(step / 100.0), uint64_t{8} * 500) < share) {
        step++;
    }
    return step / 100.0;
}

} // namespace

int main(int argc, char **argv) {
    uint32_t nodes = 6;
    uint32_t bytes = 1000;
    double rate = 1000;
    double seconds = 10;
    std::string mode = "DsssRate1Mbps";
    bool toSink = false;
    bool hidden = false;
    bool threshold = false;
    CommandLine arguments;
    arguments.AddValue("nodes", "How many there are", nodes);
    arguments.AddValue("bytes", "The payload", bytes);
    arguments.AddValue("rate", "Each one's messages in a second", rate);
    arguments.AddValue("seconds", "For how long they are offered", seconds);
    arguments.AddValue("mode", "Such as DsssRate11Mbps or OfdmRate6Mbps", mode);
    arguments.AddValue("sink", "All send to node 0, which acknowledges", toSink);
    arguments.AddValue("hidden", "Nodes 1 and 2 do not hear each other", hidden);
    arguments.AddValue("threshold", "Only print the SINRs that the mode needs", threshold);
    arguments.Parse(argc, argv);
    if (threshold) {
        for (const double share : {0.1, 0.5, 0.9, 0.99}) {
            std::cout << share << " at " << Threshold(WifiMode(mode), share) << " dB\n";
        }
        return 0;
    }

    const auto loss = CreateObject<MatrixPropagationLossModel>();
    loss->SetDefaultLoss(LOSS_DB);
    const auto channel = CreateObject<YansWifiChannel>();
    channel->SetPropagationLossModel(loss);
    channel->SetPropagationDelayModel(CreateObject<ConstantSpeedPropagationDelayModel>());
    YansWifiPhyHelper phy;
    phy.SetChannel(channel);
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    Config::SetDefault("ns3::WifiMacQueue::MaxSize", StringValue("32p"));
    Config::SetDefault("ns3::WifiMacQueue::MaxDelay", StringValue("1000s"));
    WifiHelper wifi;
    wifi.SetStandard(mode.starts_with("Dsss") ? WIFI_STANDARD_80211b : WIFI_STANDARD_80211a);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager", "DataMode", StringValue(mode),
                                 "NonUnicastMode", StringValue(mode));
    const NodeContainer all(nodes);
    MobilityHelper().Install(all);
    const NetDeviceContainer devices = wifi.Install(phy, mac, all);
    if (hidden) {
        loss->SetLoss(all.Get(1)->GetObject<MobilityModel>(), all.Get(2)->GetObject<MobilityModel>(), 1000);
    }

    Traffic traffic(seconds);
    const Address to = toSink ? devices.Get(0)->GetAddress() : devices.Get(0)->GetBroadcast();
    for (uint32_t nth = 0; nth < nodes; nth++) {
        const Ptr<NetDevice> device = devices.Get(nth);
        device->SetReceiveCallback([&](Ptr<NetDevice>, Ptr<const Packet> packet, uint16_t, const Address &) {
            std::array<uint8_t, sizeof(uint32_t)> number{};
            packet->CopyData(number.data(), number.size());
            traffic.Hear(std::bit_cast<uint32_t>(number));
            return true;
        });
        if (toSink && nth == 0) {
            continue;
        }
        traffic.Offer(rate, [device, to, bytes](uint32_t number) {
            std::vector<uint8_t> payload(bytes);
            std::memcpy(payload.data(), &number, sizeof number);
            device->Send(Create<Packet>(payload.data(), bytes), to, 1);
        });
    }
    traffic.RunAndReport(0);
}
