// 802.15.4 in ns-3, set up as `scenarios/validation/ieee802_15_4.yaml` and `two_senders.yaml` are.
#include "traffic.h"

#include <ns3/command-line.h>
#include <ns3/constant-position-mobility-model.h>
#include <ns3/error-model.h>
#include <ns3/lr-wpan-net-device.h>
#include <ns3/node.h>
#include <ns3/packet.h>
#include <ns3/propagation-delay-model.h>
#include <ns3/propagation-loss-model.h>
#include <ns3/single-model-spectrum-channel.h>

#include <array>
#include <cstring>
#include <deque>

using namespace ns3;
using namespace ns3::lrwpan;

namespace {

constexpr uint32_t PAYLOAD = 50;

Time Airtime(uint32_t bytes) { return MicroSeconds(32 * (uint64_t{bytes} + 6)); }

// ns-3 has no switch for capture. This spoils each frame that another has overlapped, which is right
// wherever a receiver hears all senders. Of two hidden senders, each hears only the sink.
class NoCapture : public ErrorModel {
  public:
    explicit NoCapture(std::vector<uint32_t> audible) : m_audible(std::move(audible)) {}

    void Note(uint32_t sender, Ptr<const Packet> frame) {
        if (std::find(m_audible.begin(), m_audible.end(), sender) != m_audible.end()) {
            m_ends.push_back(Simulator::Now() + Airtime(frame->GetSize()));
            m_starts.push_back(Simulator::Now());
        }
    }

  private:
    bool DoCorrupt(Ptr<Packet> frame) override {
        const Time slack = NanoSeconds(100);
        const Time end = Simulator::Now() - slack;
        const Time start = Simulator::Now() - Airtime(frame->GetSize()) + slack;
        while (m_ends.front() < start - MilliSeconds(5)) {
            m_ends.pop_front();
            m_starts.pop_front();
        }
        int overlapping = 0;
        for (size_t nth = 0; nth < m_ends.size(); nth++) {
            overlapping += static_cast<int>(m_starts[nth] < end && start < m_ends[nth]);
        }
        return overlapping > 1;
    }

    void DoReset() override {}

    std::vector<uint32_t> m_audible;
    std::deque<Time> m_starts;
    std::deque<Time> m_ends;
};

void RemoveCapture(const std::vector<Ptr<LrWpanNetDevice>> &devices, bool hidden) {
    for (uint32_t receiver = 0; receiver < devices.size(); receiver++) {
        std::vector<uint32_t> audible;
        for (uint32_t sender = 0; sender < devices.size(); sender++) {
            if (sender != receiver && !(hidden && sender != 0 && receiver != 0)) {
                audible.push_back(sender);
            }
        }
        const auto model = CreateObject<NoCapture>(audible);
        devices[receiver]->GetPhy()->SetPostReceptionErrorModel(model);
        for (uint32_t sender = 0; sender < devices.size(); sender++) {
            const auto note = MakeCallback(&NoCapture::Note, model, sender);
            devices[sender]->GetPhy()->TraceConnectWithoutContext("PhyTxBegin", note);
        }
    }
}

} // namespace

int main(int argc, char **argv) {
    uint32_t nodes = 50;
    double rate = 10;
    double seconds = 60;
    bool toSink = false;
    bool hidden = false;
    bool capture = true;
    CommandLine arguments;
    arguments.AddValue("nodes", "How many there are", nodes);
    arguments.AddValue("rate", "Each one's messages in a second", rate);
    arguments.AddValue("seconds", "For how long they are offered", seconds);
    arguments.AddValue("sink", "Of three in a row, the outer two send to the middle one", toSink);
    arguments.AddValue("hidden", "Those two do not hear each other", hidden);
    arguments.AddValue("capture", "A frame may outlast one that overlaps it", capture);
    arguments.Parse(argc, argv);

    const auto loss = CreateObject<LogDistancePropagationLossModel>();
    loss->SetReference(1, LOSS_DB);
    loss->SetPathLossExponent(hidden ? 100 : 2.7);
    const auto channel = CreateObject<SingleModelSpectrumChannel>();
    channel->AddPropagationLossModel(loss);
    channel->SetPropagationDelayModel(CreateObject<ConstantSpeedPropagationDelayModel>());

    const auto random = CreateObject<UniformRandomVariable>();
    Traffic traffic(seconds);
    std::vector<bool> isHeard;
    std::vector<Ptr<LrWpanNetDevice>> devices;
    for (uint32_t nth = 0; nth < nodes; nth++) {
        const auto device = CreateObject<LrWpanNetDevice>();
        device->SetAddress(Mac16Address(static_cast<uint16_t>(nth + 1)));
        device->SetChannel(channel);
        CreateObject<Node>()->AddDevice(device);
        const auto mobility = CreateObject<ConstantPositionMobilityModel>();
        const Vector inSquare(random->GetValue(0, 0.5), random->GetValue(0, 0.5), 0);
        mobility->SetPosition(toSink ? Vector(std::array{1, 0, 2}.at(nth), 0, 0) : inSquare);
        device->GetPhy()->SetMobility(mobility);
        devices.push_back(device);

        const Ptr<LrWpanMac> mac = device->GetMac();
        mac->SetMcpsDataIndicationCallback([&](const McpsDataIndicationParams &, Ptr<Packet> packet) {
            std::array<uint8_t, sizeof(uint32_t)> bytes{};
            packet->CopyData(bytes.data(), bytes.size());
            const auto number = std::bit_cast<uint32_t>(bytes);
            // ns-3 passes a repeat on.
            isHeard.resize(std::max<size_t>(isHeard.size(), number + 1));
            if (!(toSink && isHeard[number])) {
                traffic.Hear(number);
            }
            isHeard[number] = true;
        });
        mac->SetMcpsDataConfirmCallback([&](McpsDataConfirmParams outcome) {
            if (outcome.m_status == MacStatus::CHANNEL_ACCESS_FAILURE) {
                traffic.GiveUp();
            }
        });
        if (toSink && nth == 0) {
            continue;
        }
        traffic.Offer(rate, [mac, toSink](uint32_t number) {
            std::array<uint8_t, PAYLOAD> bytes{};
            std::memcpy(bytes.data(), &number, sizeof number);
            McpsDataRequestParams request;
            request.m_dstPanId = mac->GetPanId();
            request.m_dstAddr = toSink ? Mac16Address(1) : Mac16Address::GetBroadcast();
            request.m_txOptions = toSink ? TX_OPTION_ACK : TX_OPTION_NONE;
            mac->McpsDataRequest(request, Create<Packet>(bytes.data(), PAYLOAD));
        });
    }
    if (!capture) {
        RemoveCapture(devices, hidden);
    }
    traffic.RunAndReport(5);
}
